CREATE TABLE draws AS
SELECT i,
    DATE '2021-01-01' + below(1461, u(i, 'day') ** 0.9) AS awarded,
    below(60, u(i, 'vendor') ** 1.5) AS vendor,
    pick(['Open Tender', 'Framework Call-Off', 'Request for Quote', 'Sole Source', 'Emergency'], u(i, 'method') ** 1.5) AS route,
    round(8000 * exp(5.6 * u(i, 'value') ** 1.7)) AS amount,
    below(5, u(i, 'amend') ** 3) AS changes,
    awarded + pick([180, 365, 365, 730, 1095, 1460], u(i, 'term')) AS ends
FROM range(1700) t(i);

COPY (
    SELECT 'CT-' || (40000 + row_number() OVER (ORDER BY awarded, i)) AS "Contract Number",
        pick(['Transportation', 'Health', 'Education', 'Corrections', 'Natural Resources', 'Public Safety', 'Housing', 'Agriculture'], u(i, 'agency') ** 1.4) AS "Awarding Agency",
        'V' || (3000 + vendor) AS "Vendor ID",
        ['Ardent', 'Bluestem', 'Calloway', 'Drexmoor', 'Everline', 'Fennick', 'Greylock', 'Halcyon', 'Ironvale', 'Jessup', 'Kittredge', 'Larkspur'][vendor % 12 + 1]
            || ' ' || ['Group', 'Partners', 'Industries', 'Associates', 'Holdings'][vendor // 12 + 1] AS "Vendor Name",
        pick(['Colorado', 'Colorado', 'Colorado', 'Texas', 'Utah', 'Virginia', 'California'], u(vendor, 'state')) AS "Vendor State",
        CASE WHEN u(vendor, 'small') < 0.4 THEN 'Yes' ELSE 'No' END AS "Small Business",
        CASE WHEN u(vendor, 'woman') < 0.25 THEN 'Yes' ELSE 'No' END AS "Woman Owned",
        pick(['Construction', 'Information Technology', 'Consulting', 'Facilities', 'Medical Supplies', 'Vehicles'], u(i, 'category') ** 1.2) AS "Procurement Category",
        route AS "Procurement Method",
        pick(['Fixed Price', 'Time and Materials', 'Cost Plus'], u(i, 'pricing') ** 1.8) AS "Pricing Type",
        CASE WHEN route IN ('Sole Source', 'Emergency') THEN 1 ELSE 1 + below(9, u(i, 'bids') ** 1.3) END AS "Bids Received",
        CASE WHEN route NOT IN ('Sole Source', 'Emergency') THEN awarded - 14 - below(130, u(i, 'notice')) END AS "Solicitation Date",
        awarded AS "Award Date",
        ends AS "End Date",
        amount::INT AS "Award Amount",
        CASE WHEN ends < DATE '2025-01-01' THEN round(amount * (0.8 + 0.2 * u(i, 'paid') + 0.07 * changes), 2) ELSE round(amount * (DATE '2025-01-01' - awarded) / (ends - awarded) * (0.7 + 0.3 * u(i, 'paid')), 2) END AS "Paid To Date",
        changes AS "Amendments",
        CASE WHEN u(i, 'stop') < 0.06 THEN 'Terminated' WHEN ends < DATE '2025-01-01' THEN 'Completed' ELSE 'Active' END AS "Status",
        pick(['A. Brandt', 'C. Okafor', 'D. Lucero', 'H. Pham', 'J. Stroud', 'M. Iverson', 'R. Tilley', 'S. Wexler', 'T. Quinn'], u(i, 'officer') ** 1.2) AS "Contracting Officer"
    FROM draws ORDER BY awarded, i
) TO 'contracts.csv';
