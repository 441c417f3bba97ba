CREATE TABLE units AS
SELECT n, below(15, u(n, 'model') ** 1.25) AS m, DATE '2021-06-01' + below(570, u(n, 'bought')) AS bought FROM range(3200) t(n);

CREATE TABLE draws AS
SELECT i, below(3200, u(i, 'unit')) AS n, DATE '2023-01-01' + below(731, u(i, 'day') ** 0.92) AS received,
    below(14, u(i, 'technician') ** 1.2) AS technician,
    CASE WHEN received > DATE '2024-10-31' AND u(i, 'open') < 0.45 THEN pick(['Awaiting Parts', 'In Repair'], u(i, 'stage'))
        ELSE pick(['Repaired', 'Repaired', 'Repaired', 'Repaired', 'Repaired', 'Replaced', 'Rejected'], u(i, 'status') ** 0.9) END AS status,
    status NOT IN ('Awaiting Parts', 'In Repair') AS closed,
    below(7, u(i, 'fault') ** 1.4) AS fault
FROM range(2200) t(i);

COPY (
    SELECT 'WC-' || (30000 + row_number() OVER (ORDER BY received, i)) AS "Claim #",
        'SN' || (5100000 + 37 * n) AS "Serial number",
        ['Washing machine', 'Refrigerator', 'Dishwasher', 'Tumble dryer', 'Air conditioner'][m % 5 + 1] AS "Product type",
        ['Arden', 'Belmark', 'Frostline'][m % 3 + 1] AS "Brand",
        ['WM', 'RF', 'DW', 'TD', 'AC'][m % 5 + 1] || '-' || (300 + 20 * m) AS "Model",
        pick(['HomeHub', 'Appliance Barn', 'ValueMart', 'Kitchen World', 'Brand webshop'], u(n, 'retailer') ** 1.3) AS "Retailer",
        CASE WHEN u(n, 'cover') < 0.3 THEN 'Extended' ELSE 'Standard' END AS "Warranty type",
        bought AS "Purchase date", received AS "Received date",
        CASE WHEN closed THEN received + 1 + below(16 + 4 * (technician % 4), u(i, 'days') ** 1.5) END AS "Closed date",
        ['Water leak', 'No power', 'Control board', 'Excess noise', 'Motor failure', 'Faulty sensor', 'Cosmetic damage'][fault + 1] AS "Fault category",
        ['Denver', 'Atlanta', 'Phoenix', 'Columbus'][technician % 4 + 1] AS "Service center",
        ['Al Brooks', 'Bea Santos', 'Cy Whitman', 'Dana Cho', 'Eli Navarro', 'Fay Okoro', 'Gus Meyer', 'Hal Tanaka', 'Ida Russo', 'Jo Patel', 'Kit Larsen', 'Lou Dawson', 'Max Ferrer', 'Nia Grant'][technician + 1] AS "Technician",
        status AS "Claim status",
        round(0.5 + (2.5 + 0.3 * fault) * u(i, 'hours'), 1) AS "Labor hours",
        round("Labor hours" * (58 + 4 * (technician % 4)), 2) AS "Labor cost",
        CASE status WHEN 'Rejected' THEN 0 WHEN 'Replaced' THEN round(320 + 500 * u(i, 'parts'), 2) ELSE round(8 + 240 * u(i, 'parts') ** 2, 2) END AS "Parts cost",
        CASE WHEN closed AND u(i, 'recover') < 0.4 THEN round("Parts cost" * (0.4 + 0.6 * u(i, 'part')), 2) ELSE 0 END AS "Recovered from supplier",
        CASE WHEN row_number() OVER (PARTITION BY n ORDER BY received, i) > 1 THEN 'Yes' ELSE 'No' END AS "Repeat repair",
        CASE WHEN closed AND u(i, 'rated') < 0.6 THEN 1 + below(5, u(i, 'rating') ** 0.6) END AS "Customer rating"
    FROM draws JOIN units USING (n) ORDER BY received, i
) TO 'warranty_claims.csv';
