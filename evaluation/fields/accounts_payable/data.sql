CREATE TABLE supplier AS
SELECT v + 1 AS n,
    ['Ashgrove Packaging', 'Brightline Freight', 'Corvus Software', 'Delmar Facilities', 'Eastgate Legal', 'Ferris Metals', 'Granby Cartons', 'Harbor Haulage',
        'Ionic Cloud', 'Juniper Cleaning', 'Kellerman Audit', 'Lakeside Resins', 'Maple Labels', 'Norland Couriers', 'Optima Networks', 'Pinnacle Security',
        'Quill Advisory', 'Redstone Chemicals', 'Sable Pallets', 'Transom Shipping', 'Umbra Data', 'Verdant Grounds', 'Whitby Consulting', 'Yarrow Alloys'][v + 1] AS name,
    ['Packaging', 'Logistics', 'IT Services', 'Facilities', 'Professional Services', 'Raw Materials'][v % 6 + 1] AS category,
    pick([30, 30, 45, 60, 15], u(v, 'terms')) AS days
FROM range(24) t(v);

CREATE TABLE draws AS
SELECT i, n,
    DATE '2024-01-01' + below(547, u(i, 'day')) AS issued,
    issued + days AS due,
    greatest(issued + 2, due - 16 + below(26 + n, u(i, 'pay') ** 1.4)) AS settled,
    CASE WHEN u(i, 'state') < 0.03 THEN 'Disputed' WHEN u(i, 'state') < 0.06 THEN 'On Hold'
        WHEN settled > DATE '2025-06-30' OR u(i, 'state') < 0.09 THEN 'Approved' ELSE 'Paid' END AS state,
    round(90 + (9000 + 4000 * ((n - 1) % 6)) * u(i, 'amount') ** 3, 2) AS net
FROM range(2400) t(i) JOIN supplier ON n = 1 + below(24, u(i, 'vendor') ** 1.4);

COPY (
    SELECT 5000 + n AS VendorID, name AS VendorName, category AS VendorCategory,
        pick(['United States', 'Canada', 'Mexico', 'Germany'], u(n, 'country') ** 1.6) AS VendorCountry,
        'Net ' || days AS PaymentTerms,
        (n % 5 IN (1, 3))::INT AS IsPreferred
    FROM supplier ORDER BY n
) TO 'vendors.csv';

COPY (
    SELECT 100 + 10 * c AS CostCenterID,
        ['Assembly', 'Warehouse', 'Maintenance', 'Marketing', 'Field Sales', 'Finance', 'People', 'Engineering'][c + 1] AS CostCenterName,
        ['Operations', 'Operations', 'Operations', 'Commercial', 'Commercial', 'Corporate', 'Corporate', 'Technology'][c + 1] AS Division
    FROM range(8) t(c) ORDER BY c
) TO 'cost_centers.csv';

COPY (
    SELECT 'AP-' || (20000 + row_number() OVER (ORDER BY issued, i)) AS InvoiceNumber,
        5000 + n AS VendorID,
        100 + 10 * below(8, u(i, 'centre') ** 1.4) AS CostCenterID,
        CASE WHEN u(i, 'po') > 0.22 THEN 'PO' || (61000 + i) END AS PONumber,
        issued AS InvoiceDate,
        due AS DueDate,
        CASE WHEN state = 'Paid' THEN settled END AS PaidDate,
        net AS InvoiceAmount,
        CASE WHEN state = 'Paid' AND settled < due - 9 THEN round(net * 0.02, 2) ELSE 0 END AS DiscountTaken,
        state AS InvoiceStatus,
        CASE WHEN state = 'Paid' THEN pick(['ACH', 'Check', 'Wire', 'Virtual Card'], u(i, 'method') ** 1.8) END AS PaymentMethod,
        pick(['Email', 'Supplier Portal', 'EDI', 'Paper'], u(i, 'channel') ** 1.5) AS ReceivedVia,
        pick(['Nadia Brandt', 'Owen Tsai', 'Paula Reyes', 'Raj Menon', 'Sofia Lund', 'Theo Marsh'], u(i, 'clerk') ** 1.2) AS ProcessedBy,
        (u(i, 'exception') < 0.09 + 0.15 * (ReceivedVia = 'Paper')::INT)::INT AS HasException
    FROM draws ORDER BY issued, i
) TO 'invoices.csv';
