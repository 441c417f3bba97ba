CREATE TABLE merchants AS
FROM (VALUES
    (0, 'Corner Bistro', 'Meals', 160), (1, 'SkyBridge Airways', 'Airfare', 1500), (2, 'Harbor Suites', 'Lodging', 1100),
    (3, 'ZipCab', 'Ground Transport', 90), (4, 'Bean & Barrel Coffee', 'Meals', 40), (5, 'CloudNest', 'Software', 900),
    (6, 'PaperTrail Depot', 'Office Supplies', 260), (7, 'Grand Meridian Hotel', 'Lodging', 1700), (8, 'Northwing Air', 'Airfare', 1200),
    (9, 'Oak Room Steakhouse', 'Client Entertainment', 850), (10, 'RoadStar Rentals', 'Ground Transport', 480), (11, 'Taskloom', 'Software', 420),
    (12, 'Summit Events', 'Conferences', 2600), (13, 'Noodle Works', 'Meals', 95), (14, 'Fairway Golf Club', 'Client Entertainment', 1100),
    (15, 'InkSpot Printing', 'Office Supplies', 380), (16, 'Airport Parking Co', 'Ground Transport', 130), (17, 'LearnForge', 'Conferences', 950)
) t(m, merchant, category, ceiling);

CREATE TABLE charges AS
SELECT i, merchants.*,
    below(24, u(i, 'holder') ** 1.3) AS holder,
    DATE '2023-07-01' + below(550, u(i, 'day') ** 0.92) AS day,
    round(ceiling * (0.08 + 0.92 * u(i, 'amount') ** 1.8), 2) AS amount,
    pick(['Approved', 'Approved', 'Approved', 'Approved', 'Pending', 'Rejected'], u(i, 'status') ** 1.4) AS status,
    day + 1 + below(12 + 2 * holder, u(i, 'submitted') ** 1.5) AS submitted
FROM range(2400) t(i) JOIN merchants ON m = below(18, u(i, 'merchant') ** 1.3);

COPY (
    SELECT 'TX' || (3300000 + row_number() OVER (ORDER BY day, i)) AS "Txn Ref",
        day AS "Transaction Date",
        submitted AS "Submitted Date",
        CASE WHEN status = 'Approved' THEN submitted + below(12, u(i, 'approved') ** 1.4) END AS "Approved Date",
        ['Nora Blake', 'Ivan Reske', 'Tomas Oyelaran', 'Wendy Liu', 'Arjun Rao', 'Beth Calloway', 'Cyrus Amini', 'Dana Kruger', 'Emil Sorensen', 'Fay Thornton',
            'Gus Pappas', 'Hana Mori', 'Idris Bello', 'Jill Navarro', 'Karl Weiss', 'Lola Marin', 'Miles Grady', 'Nina Petrova', 'Owen Tate', 'Pia Romano',
            'Raj Kohli', 'Sofia Alves', 'Trent Boyd', 'Una Gallagher'][holder + 1] AS "Cardholder",
        4021 + 217 * holder AS "Card Last 4",
        ['Sales', 'Marketing', 'Engineering', 'Sales', 'Operations', 'Executive', 'Customer Success', 'Engineering'][holder % 8 + 1] AS "Cost Center",
        merchant AS "Merchant Name",
        category AS "Expense Category",
        pick(['United States', 'United States', 'Canada', 'United Kingdom', 'Germany', 'Singapore'], u(i, 'country') ** 2.2) AS "Merchant Country",
        amount AS "Amount (USD)",
        round(amount * pick([0, 0.05, 0.07, 0.09, 0.16], u(i, 'tax')), 2) AS "Tax Included (USD)",
        if(u(i, 'receipt') < 0.95 - 0.25 * u(holder, 'careless'), 'Yes', 'No') AS "Receipt Attached?",
        if(u(i, 'policy') < 0.06 + if(category = 'Client Entertainment', 0.18, 0), 'Yes', 'No') AS "Policy Violation?",
        CASE WHEN u(i, 'billable') < 0.3 THEN pick(['Atlas', 'Beacon', 'Cobalt', 'Drift', 'Ember'], u(i, 'project')) END AS "Project",
        status AS "Approval Status",
        ['M. Ashford', 'P. Delgado', 'K. Iwu', 'L. Brennan'][holder % 4 + 1] AS "Approver"
    FROM charges ORDER BY day, i
) TO 'card_transactions.csv';
