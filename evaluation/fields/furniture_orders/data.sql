CREATE TABLE items AS
SELECT i, i % 8 AS kind,
    ['Alder', 'Brixham', 'Corve', 'Dunmore', 'Elsted', 'Fenwick'][i // 8 + 1] AS family,
    round([1250, 520, 780, 140, 690, 560, 880, 340][kind + 1] * (0.7 + 0.8 * u(i, 'price'))) - 0.01 AS price
FROM range(48) t(i);

CREATE TABLE heads AS
SELECT i,
    DATE '2023-01-01' + below(731, u(i, 'day') ** 0.9) AS ordered,
    below(9, u(i, 'store') ** 1.25) AS store,
    below(1000, u(i, 'customer')) AS customer,
    ordered + 21 + below(35, u(i, 'promise')) AS promised,
    promised - 9 + below(12 + store, u(i, 'slip')) AS arrives,
    CASE WHEN u(i, 'cancel') < 0.07 THEN 'Cancelled' WHEN arrives <= DATE '2024-12-31' THEN 'Delivered'
        ELSE pick(['In Production', 'Awaiting Dispatch'], u(i, 'open')) END AS state,
    pick(['Two Man Delivery', 'Kerbside', 'Customer Collection'], u(i, 'method') ** 1.5) AS method
FROM range(1500) t(i);

COPY (
    SELECT 'SO' || (410000 + i) AS SalesOrderNo, 'AC' || (20000 + customer) AS AccountNo,
        CASE WHEN u(customer, 'trade') < 0.17 THEN 'Trade' ELSE 'Retail' END AS AccountType,
        101 + store AS BranchId,
        ['Abbie Rowe', 'Baz Coulter', 'Chloe Nwosu', 'Darren Pike', 'Esme Tran', 'Faisal Mir', 'Gwen Pryce', 'Harvey Stott', 'Ines Calado',
            'Jamie Orr', 'Kiran Dhillon', 'Lorna Beck', 'Mick Sayer', 'Nadia Kurt', 'Owen Tait', 'Paula Hirst', 'Rhys Bevan', 'Sian Lowe'][2 * store + 1 + below(2, u(i, 'seller'))] AS SalesConsultant,
        pick(['InStore', 'Web', 'Telephone'], u(i, 'source') ** 1.8) AS OrderSource,
        ordered AS OrderDate, promised AS PromisedDate, CASE WHEN state = 'Delivered' THEN arrives END AS DeliveredDate,
        state AS OrderStatus,
        CASE WHEN state = 'Cancelled' THEN pick(['Changed Mind', 'Lead Time Too Long', 'Finance Declined', 'Will Not Fit'], u(i, 'why') ** 1.3) END AS CancelReason,
        method AS FulfilmentMethod,
        CASE method WHEN 'Two Man Delivery' THEN pick([59, 79, 99], u(i, 'fee')) WHEN 'Kerbside' THEN 25 ELSE 0 END AS CarriageCharge,
        pick(['Card', 'Interest Free Credit', 'Bank Transfer', 'Cash'], u(i, 'pay') ** 1.7) AS TenderType,
        (method = 'Two Man Delivery' AND u(i, 'assembly') < 0.4)::INT AS AssemblyRequired,
        CASE WHEN u(i, 'promo') < 0.25 THEN pick(['WINTER', 'BANKHOL', 'NEWHOME'], u(i, 'code')) END AS PromoCode,
        'GBP' AS CurrencyCode, 1 + below(4, u(i, 'version') ** 3) AS RowVersion
    FROM heads ORDER BY i
) TO 'SalesOrders.csv';

COPY (
    SELECT 'SO' || (410000 + h) AS SalesOrderNo, 10 * (n + 1) AS LineNo, 'FN' || (3000 + item) AS ItemCode,
        CASE WHEN kind = 3 THEN pick([2, 4, 4, 6, 8], u(k, 'qty')) ELSE 1 + (u(k, 'qty') < 0.14)::INT END AS QtyOrdered,
        price AS UnitPrice, pick([0, 0, 0, 5, 10, 15, 25], u(k, 'discount')) AS DiscountPct,
        round(QtyOrdered * price * (1 - DiscountPct / 100), 2) AS LineSalesValue,
        round(QtyOrdered * price * (0.42 + 0.2 * u(item, 'cost')), 2) AS LineCostValue,
        'S20' AS TaxCode,
        CASE WHEN kind < 2 THEN pick(['Velvet', 'Leather', 'Linen', 'Boucle'], u(k, 'cover') ** 1.3) END AS CoverMaterial,
        (u(k, 'bespoke') < 0.1 + 0.3 * (kind < 2)::INT)::INT AS IsMadeToOrder,
        (state = 'Delivered' AND u(k, 'return') < 0.04 + 0.01 * kind)::INT AS IsReturned,
        pick(['DC1', 'DC2'], u(k, 'depot')) AS PickLocation
    FROM (SELECT i AS h, n, state, i * 4 + n AS k, below(48, u(k, 'item') ** 1.15) AS item FROM heads, range(4) r(n) WHERE n <= below(4, u(i, 'lines') ** 1.6)) l
    JOIN items ON items.i = item ORDER BY k
) TO 'SalesOrderLines.csv';

COPY (
    SELECT 'FN' || (3000 + i) AS ItemCode,
        family || ' ' || ['3 Seater', 'Wing Chair', 'Extending Table', 'Side Chair', 'King Frame', 'Pocket 1500', 'Triple Robe', 'Writing Desk'][kind + 1] AS ItemDescription,
        family AS RangeName,
        ['Sofas', 'Armchairs', 'Dining Tables', 'Dining Chairs', 'Beds', 'Mattresses', 'Wardrobes', 'Desks'][kind + 1] AS ItemGroup,
        ['Living', 'Living', 'Dining', 'Dining', 'Bedroom', 'Bedroom', 'Bedroom', 'Office'][kind + 1] AS RoomType,
        pick(['Marlow Joinery', 'Nordvik AB', 'Casa Ferro', 'Pennine Works', 'Lim Huat Co'], u(i, 'maker')) AS Manufacturer,
        price AS ListPrice, round(8 + 70 * u(i, 'kg'), 1) AS PackedWeightKg, (u(i, 'flat') < 0.4)::INT AS IsFlatPack
    FROM items ORDER BY i
) TO 'Items.csv';

COPY (
    SELECT 101 + i AS BranchId,
        ['Gateshead', 'Reading', 'Solihull', 'Stockport', 'Croydon', 'Leicester', 'York', 'Exeter', 'Telford'][i + 1] AS BranchName,
        ['North', 'South', 'Midlands'][i % 3 + 1] AS SalesArea, 9000 + 500 * below(24, u(i, 'floor')) AS FloorSqFt,
        DATE '2006-01-01' + below(5000, u(i, 'opened')) AS OpenedDate
    FROM range(9) t(i)
) TO 'Branches.csv';
