CREATE TABLE draws AS
SELECT i, below(10, u(i, 'type') ** 1.4) AS kind, below(8, u(i, 'area') ** 1.25) AS area,
    DATE '2023-01-01' + below(731, u(i, 'day') ** 0.9) AS created,
    below(10 + 6 * (kind % 5) + area, u(i, 'days') ** 2) AS days,
    [10, 7, 14, 21, 14][kind % 5 + 1] AS allowed, u(i, 'done') < 0.86 AS done
FROM range(2700) t(i);

COPY (
    SELECT 'SR-' || (410000 + row_number() OVER (ORDER BY created, i)) AS "SR Number",
        ['Pothole', 'Missed Trash Pickup', 'Graffiti', 'Fallen Tree', 'Water Leak', 'Streetlight Out', 'Illegal Dumping', 'Noise', 'Tree Trimming', 'Blocked Drain'][kind + 1] AS "SR Type",
        ['Transportation', 'Sanitation', 'Code Enforcement', 'Parks', 'Utilities'][kind % 5 + 1] AS "Responsible Agency",
        CASE WHEN done THEN 'Closed' ELSE 'Open' END AS "Status",
        created AS "Created Date", created + allowed AS "Due Date",
        CASE WHEN done THEN created + days END AS "Closed Date",
        pick(['Phone', 'Mobile App', 'Website', 'Email', 'In Person'], u(i, 'method') ** 1.7) AS "Method Received",
        ['Old Town', 'Riverbend', 'Fairmount', 'Cedar Hills', 'Millbrook', 'Lakeview', 'Ironworks', 'Sunnyside'][area + 1] AS "Community Area",
        'Ward ' || (area // 2 + 1) AS "Ward",
        60410 + 2 * area + below(2, u(i, 'zip')) AS "Incident Zip",
        (100 + 10 * below(45, u(i, 'house') ** 1.5)) || ' ' || ['Market', 'Ferry', 'Summit', 'Aspen', 'Weir', 'Shore', 'Foundry', 'Orchard'][area + 1] || pick([' St', ' Ave'], u(i, 'street')) AS "Street Address",
        CASE WHEN u(i, 'duplicate') < 0.06 + 0.01 * kind THEN 'Yes' ELSE 'No' END AS "Duplicate?",
        CASE WHEN done THEN 1 + below(4, u(i, 'visits') ** 3) END AS "# Crew Visits",
        CASE WHEN done THEN round(40 + (250 + 170 * (kind * 3 % 7)) * u(i, 'cost') ** 2, 2) END AS "Work Cost ($)"
    FROM draws ORDER BY created, i
) TO 'service_requests.csv';
