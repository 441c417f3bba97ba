CREATE TABLE products AS
SELECT 100 + i AS ProductID,
    ['A4 Copy Paper', 'A3 Copy Paper', 'Recycled Notepad', 'Sticky Notes', 'C5 Envelopes', 'Ballpoint Pens', 'Gel Pens', 'Highlighter Set', 'Whiteboard Markers', 'HB Pencils',
        'Black Toner', 'Cyan Toner', 'Inkjet Multipack', 'Drum Unit', 'Label Ribbon', 'Lever Arch File', 'Ring Binder', 'Suspension Files', 'Archive Box', 'Punched Pockets',
        'Desk Shredder', 'Laminator', 'Label Maker', 'Printing Calculator', 'Comb Binding Machine', 'Ground Coffee', 'Tea Bags', 'Compostable Cups', 'Hand Towels', 'Dish Soap'][i + 1] AS ProductName,
    ['Paper', 'Writing', 'Ink & Toner', 'Filing', 'Machines', 'Breakroom'][i // 5 + 1] AS Category,
    pick(['Quillon', 'Deskmate', 'Norvik', 'Penhale', 'Tabbert'], u(i, 'brand')) AS Brand,
    round([12, 7, 58, 9, 95, 11][i // 5 + 1] * (0.6 + u(i, 'price')), 2) AS ListPrice,
    (u(i, 'own') < 0.3)::INT AS IsPrivateLabel
FROM range(30) t(i);

CREATE TABLE customers AS
SELECT 5000 + i AS CustomerID,
    ['Alder', 'Birchway', 'Corven', 'Dunmore', 'Eastgate', 'Fallow', 'Granby', 'Harlan', 'Ivers', 'Juniper', 'Kestrel', 'Lomond', 'Merrit', 'Norwood', 'Oakes'][i % 15 + 1]
        || ' ' || ['Law Group', 'Academy', 'Medical', 'Advisors', 'Builders'][i // 15 + 1] AS CustomerName,
    ['Legal', 'Education', 'Healthcare', 'Finance', 'Construction'][i // 15 + 1] AS Industry,
    pick(['Ohio', 'Michigan', 'Indiana', 'Illinois', 'Wisconsin'], u(i, 'state')) AS State,
    pick(['Tara Boyle', 'Omar Sayed', 'Lena Fisk', 'Curtis Yoon', 'Paula Reyes', 'Grant Mabry'], u(i, 'manager')) AS AccountManager,
    pick(['Net 30', 'Net 30', 'Net 60', 'Prepaid'], u(i, 'terms')) AS PaymentTerms
FROM range(75) t(i);

CREATE TABLE orders AS
SELECT 20000 + i AS OrderID,
    5000 + below(75, u(i, 'customer') ** 1.3) AS CustomerID,
    DATE '2023-01-01' + below(731, ((i + u(i, 'day')) / 900) ** 0.9) - below(12, u(i, 'jitter')) * (i > 20)::INT AS OrderDate,
    CASE WHEN u(i, 'open') > 0.04 THEN OrderDate + below(8, u(i, 'ship') ** 1.8) END AS ShipDate,
    pick(['Web Store', 'Phone', 'Email', 'Punchout'], u(i, 'channel') ** 1.7) AS OrderChannel,
    pick(['Ground', 'Own Van', 'Next Day', 'Customer Pickup'], u(i, 'method') ** 1.5) AS ShipMethod,
    CASE WHEN ShipMethod = 'Customer Pickup' OR u(i, 'free') < 0.3 THEN 0 ELSE round(5 + 24 * u(i, 'freight'), 2) END AS FreightCharge,
    CASE WHEN u(i, 'promo') < 0.2 THEN pick(['BULK10', 'LOYAL5', 'RESTOCK'], u(i, 'code')) END AS PromoCode
FROM range(900) t(i);

COPY (
    SELECT row_number() OVER (ORDER BY OrderID, n) AS LineID, OrderID, ProductID,
        1 + below(CASE WHEN ListPrice > 30 THEN 5 ELSE 30 END, u(k, 'quantity') ** 1.6) AS Quantity,
        pick([0, 0, 0, 5, 10, 15, 20], u(k, 'discount')) AS DiscountPct,
        round(Quantity * ListPrice * (1 - DiscountPct / 100), 2) AS LineTotal,
        round(Quantity * ListPrice * (0.48 + 0.28 * u(ProductID, 'cost')), 2) AS LineCost,
        (u(k, 'back') < 0.08)::INT AS IsBackordered
    FROM (SELECT OrderID, n, OrderID * 10 + n AS k FROM orders, range(5) t(n) WHERE n <= below(5, u(OrderID, 'lines') ** 1.2)) drawn
    JOIN products ON ProductID = 100 + (below(30, u(OrderID, 'product') ** 1.4) + 7 * n) % 30
    ORDER BY LineID
) TO 'order_lines.csv';
COPY orders TO 'orders.csv';
COPY products TO 'products.csv';
COPY customers TO 'customers.csv';
