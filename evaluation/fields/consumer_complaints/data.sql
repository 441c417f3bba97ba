CREATE TABLE draws AS
SELECT i,
    DATE '2023-01-01' + below(731, u(i, 'day') ** 0.85) AS opened,
    below(18, u(i, 'trader') ** 1.5) AS t,
    below(1700, u(i, 'person')) AS person,
    opened + 3 + below(60 + 3 * t, u(i, 'close') ** 1.6) AS finished,
    finished <= DATE '2024-12-31' AND u(i, 'stuck') > 0.06 AS done,
    pick(['Upheld', 'Not Upheld', 'Partly Upheld', 'Withdrawn'], u(i, 'finding') ** (1.2 + t % 3 * 0.3)) AS finding,
    round(20 + (700 + 600 * (t % 6)) * u(i, 'claim') ** 2.5, 2) AS claim
FROM range(2600) r(i);

COPY (
    SELECT 'CC-' || (30000 + row_number() OVER (ORDER BY opened, i)) AS "Case ref",
        opened AS "Date opened",
        CASE WHEN done THEN finished END AS "Date closed",
        'P' || (5000 + person) AS "Consumer ID",
        pick(['London', 'South East', 'Midlands', 'North West', 'Scotland', 'Wales'], u(person, 'region') ** 1.3) AS "Consumer region",
        CASE WHEN u(person, 'told') > 0.07 THEN 18 + below(68, u(person, 'age')) END AS "Consumer age",
        CASE WHEN u(person, 'vulnerable') < 0.15 THEN 'Y' ELSE 'N' END AS "Vulnerable consumer",
        ['Fibrenet', 'Glowgas', 'Shopwise', 'Sunhop Holidays', 'Homefix Direct', 'Motorhub', 'Callio Mobile', 'Brightwatt', 'Cartwheel', 'Jetlark Air', 'Roofright',
            'Carnaby Cars', 'Skyloop', 'Tidal Power', 'Bargain Barn', 'Coachline', 'Kitchen Kings', 'Tyre Town'][t + 1] AS "Trader name",
        ['Telecoms', 'Energy', 'Retail', 'Travel', 'Home Improvement', 'Motor'][t % 6 + 1] AS "Sector",
        pick(['Billing Error', 'Poor Service', 'Faulty Goods', 'Refund Refused', 'Misleading Advertising', 'Late Delivery', 'Unfair Contract'], u(i, 'type') ** 1.4) AS "Complaint type",
        pick(['Web Form', 'Telephone', 'Email', 'Letter'], u(i, 'contact') ** 1.7) AS "Contact method",
        pick(['Aisha Noor', 'Bryn Powell', 'Colm Deasy', 'Dana Wirth', 'Eve Lawal', 'Frank Osei', 'Gail Munro', 'Hari Rao'], u(i, 'officer') ** 1.15) AS "Case officer",
        CASE WHEN done THEN 'Closed' ELSE pick(['Under Investigation', 'Awaiting Trader'], u(i, 'status') ** 1.4) END AS "Status",
        CASE WHEN done THEN finding END AS "Outcome",
        claim AS "Amount claimed",
        CASE WHEN done THEN round(claim * CASE finding WHEN 'Upheld' THEN 0.7 + 0.3 * u(i, 'award') WHEN 'Partly Upheld' THEN 0.2 + 0.3 * u(i, 'award') ELSE 0 END, 2) END AS "Compensation awarded",
        CASE WHEN u(i, 'escalate') < 0.08 + 0.02 * (t % 6) THEN 'Y' ELSE 'N' END AS "Escalated",
        CASE WHEN done AND u(i, 'rated') < 0.6 THEN 1 + below(5, u(i, 'rating') ** CASE finding WHEN 'Upheld' THEN 0.45 ELSE 1.2 END) END AS "Satisfaction rating"
    FROM draws ORDER BY opened, i
) TO 'complaints.csv';
