CREATE TABLE draws AS
SELECT i, below(12, u(i, 'campaign') ** 1.15) AS c, below(5, u(i, 'platform') ** 1.3) AS p,
    DATE '2024-01-01' + below(547, u(i, 'day') ** 0.9) AS day,
    800 + below(40000, u(i, 'views') ** 2) AS views,
    below(views, (0.004 + 0.003 * (4 - p)) * (0.4 + u(i, 'clicks'))) AS clicks,
    below(clicks, 0.09 * u(i, 'buys')) AS buys
FROM range(2400) t(i);

COPY (
    SELECT day AS "Day",
        ['Brightside Coffee', 'Nomad Luggage', 'Pine & Oak', 'Volt Bikes'][c % 4 + 1] AS "Account name",
        ['Morning Ritual', 'Carry-On Launch', 'Living Room Refresh', 'Commuter Push', 'Cold Brew Retargeting', 'Weekender Retargeting',
            'Sofa Clearance', 'Test Ride Days', 'Bean Club', 'Pack Light', 'Made To Last', 'Cargo Range'][c + 1] AS "Campaign name",
        ['Awareness', 'Traffic', 'Prospecting'][c % 3 + 1] AS "Objective",
        ['Google', 'Facebook', 'Instagram', 'TikTok', 'Pinterest'][p + 1] AS "Publisher platform",
        pick(['Video', 'Static Image', 'Carousel', 'Story'], u(i, 'format') ** 1.2) AS "Ad format",
        'CR-' || (1000 + 20 * c + below(5 + c, u(i, 'creative'))) AS "Creative ID",
        pick(['Mobile', 'Desktop', 'Tablet'], u(i, 'device') ** 1.8) AS "Impression device",
        pick(['United States', 'Canada', 'United Kingdom', 'Australia', 'Ireland'], u(i, 'country') ** 1.5) AS "Country/Territory",
        views AS "Impr.", clicks AS "Link clicks",
        round(views * (5 + 9 * u(i, 'cpm') + c / 3) / 1000, 2) AS "Amount spent (USD)",
        buys AS "Conv.",
        round(buys * (30 + 25 * (c % 4) + 40 * u(i, 'value')), 2) AS "Conv. value",
        DATE '2023-10-01' + below(90, u(c, 'start')) AS "Campaign starts",
        DATE '2025-07-01' + below(150, u(c, 'end')) AS "Campaign ends"
    FROM draws ORDER BY day, i
) TO 'ad_report.csv';
