CREATE TABLE shops AS
FROM (VALUES (1, 'Harbourside', 'Bristol', 'Tess Okafor'), (2, 'Canal Street', 'Manchester', 'Rory Blythe'), (3, 'Old Mill', 'Sheffield', 'Anika Rao'),
    (4, 'Castle Gate', 'Cardiff', 'Gwen Pryce'), (5, 'Whiteladies', 'Bristol', 'Owen Tarrant')) t(ShopID, ShopName, City, ShopManager);

CREATE TABLE products AS
SELECT 101 + i::INT AS ProductID,
    ['Fettle Inner Tube', 'Lumen 800 Light', 'Aero Shell Helmet', 'Bastion D-Lock', 'Track Pump', 'Pannier Pair', 'Gel Gloves', 'Storm Jacket', 'Bib Shorts', 'Merino Jersey',
        'Chain 11-Speed', 'Disc Brake Set', 'Tubeless Tyre', 'Carbon Wheelset', 'Sprint 105', 'Sprint Carbon', 'Col Endurance', 'Ridge Hardtail', 'Ridge Full Sus', 'Scree Trail',
        'Volt City', 'Volt Cargo', 'Volt Tourer', 'Sprout 16', 'Sprout 24'][i + 1] AS ProductName,
    CASE WHEN i < 6 THEN 'Accessories' WHEN i < 10 THEN 'Clothing' WHEN i < 14 THEN 'Components' WHEN i < 17 THEN 'Road Bikes'
        WHEN i < 20 THEN 'Mountain Bikes' WHEN i < 23 THEN 'Electric Bikes' ELSE 'Kids Bikes' END AS Category,
    ['Fettle', 'Northwold', 'Kestrel', 'Arden', 'Peloso', 'Tarn'][i * 5 % 6 + 1] AS Brand,
    [7, 45, 85, 55, 38, 95, 24, 130, 90, 75, 32, 160, 52, 780, 1150, 2600, 1750, 820, 2350, 1280, 1690, 3400, 2150, 210, 340][i + 1] AS ListPrice,
    round(ListPrice * (0.48 + 0.22 * u(i, 'cost')), 2) AS UnitCost
FROM range(25) t(i);

CREATE TABLE draws AS
SELECT i, DATE '2023-01-01' + below(731, u(i, 'day') ** 0.9) AS placed,
    1 + below(5, u(i, 'shop') ** 1.3) AS shop,
    pick(['In Store', 'Website', 'Click & Collect', 'Phone'], u(i, 'channel') ** 1.6) AS channel,
    CASE WHEN u(i, 'status') < 0.06 THEN 'Cancelled' WHEN u(i, 'status') < 0.11 THEN 'Returned' ELSE 'Completed' END AS status
FROM range(1400) t(i);

CREATE TABLE orders AS
SELECT 50000 + row_number() OVER (ORDER BY placed, i) AS OrderID, placed AS OrderDate,
    CASE WHEN status <> 'Cancelled' THEN placed + CASE WHEN channel = 'In Store' THEN below(3, u(i, 'lag') ** 3) ELSE 1 + below(7 + shop, u(i, 'lag')) END END AS FulfilledDate,
    shop AS ShopID,
    CASE WHEN u(i, 'known') > 0.08 THEN 'K' || (2000 + below(650, u(i, 'customer') ** 1.3)) END AS CustomerID,
    ['Alfie Marsh', 'Bea Lomax', 'Cal Devlin', 'Dina Farouk', 'Ed Sayer', 'Freya Holt', 'Gus Amadi', 'Hana Novak', 'Ivo Reyes', 'Jess Whitby', 'Kit Lowry', 'Lena Bosch',
        'Mo Siddiq', 'Nia Bevan', 'Otis Crane'][3 * shop - below(3, u(i, 'staff'))] AS SalesAssistant,
    channel AS Channel,
    pick(['Card', 'Finance', 'Cycle to Work', 'Gift Voucher'], u(i, 'pay') ** 2.2) AS PaymentMethod,
    status AS OrderStatus,
    CASE WHEN u(i, 'club') < 0.3 THEN 'Yes' ELSE 'No' END AS ClubMember
FROM draws;

COPY (
    SELECT OrderID, n + 1 AS LineNo, ProductID,
        CASE WHEN ListPrice < 100 THEN 1 + below(4, u(OrderID * 10 + n, 'qty') ** 2) ELSE 1 END AS Quantity,
        pick([0, 0, 0, 5, 10, 15, 25], u(OrderID * 10 + n, 'discount')) AS DiscountPct,
        round(Quantity * ListPrice * (1 - DiscountPct / 100), 2) AS LineTotal
    FROM (SELECT OrderID, n, 101 + below(25, u(OrderID * 10 + n, 'product') ** 1.5) AS ProductID
        FROM orders, range(4) t(n) WHERE n <= below(4, u(OrderID, 'lines') ** 1.8)) JOIN products USING (ProductID)
    ORDER BY 1, 2
) TO 'order_lines.csv';
COPY (FROM orders ORDER BY 1) TO 'orders.csv';
COPY (FROM products ORDER BY 1) TO 'products.csv';
COPY (FROM shops ORDER BY 1) TO 'shops.csv';
