CREATE TABLE draws AS
WITH r AS (
    SELECT r, below(48, u(r, 'who') ** 1.3) AS who, DATE '2023-01-03' + below(715, u(r, 'day')) AS departed, 1 + below(6, u(r, 'days') ** 1.6) AS days,
        below(10, u(r, 'city') ** 1.5) AS city, departed + days + below(45, u(r, 'submit') ** 2.2) AS submitted,
        CASE WHEN u(r, 'status') < 0.83 THEN 'Reimbursed' WHEN u(r, 'status') < 0.93 THEN 'Pending approval' ELSE 'Approved' END AS status
    FROM range(760) t(r)
)
SELECT *, r * 10 + n AS i, below(7, u(i, 'type')) AS kind,
    CASE WHEN kind = 1 THEN days END AS nights, CASE WHEN kind = 5 THEN 15 + below(260, u(i, 'miles') ** 1.5) END AS miles,
    CASE WHEN kind = 0 THEN pick(['Economy', 'Premium economy', 'Business'], u(i, 'cabin') ** 2.6) END AS cabin,
    round(CASE kind WHEN 1 THEN nights * (85 + 9 * city + 110 * u(i, 'amount')) WHEN 5 THEN miles * 0.45
        WHEN 0 THEN (110 + 60 * city + 350 * u(i, 'amount')) * CASE cabin WHEN 'Business' THEN 2.8 WHEN 'Economy' THEN 1 ELSE 1.5 END
        ELSE [0, 0, 70, 45, 130, 0, 240][kind + 1] * (0.2 + 1.8 * u(i, 'amount') ** 1.5) END, 2) AS amount
FROM r, range(7) t(n) WHERE n <= below(7, u(r, 'lines'));

COPY (
    SELECT 'EX' || (1200000 + i) AS "Line ref.", 'ER-' || (7000 + r) AS "Report no.", 'E' || (3300 + 7 * who) AS "Emp. no.",
        ['Alice', 'Bruno', 'Chandra', 'Declan', 'Eva', 'Femi', 'Grace', 'Henrik'][who % 8 + 1] || ' ' || ['Moss', 'Nair', 'Olsen', 'Price', 'Reyes', 'Stroud'][who // 8 + 1] AS "Employee name",
        ['Sales', 'Consulting', 'Engineering', 'Marketing', 'Finance', 'Human Resources'][below(6, (who * 7 % 48 / 48) ** 1.4) + 1] AS "Department",
        'CC' || (410 + 10 * below(6, (who * 7 % 48 / 48) ** 1.4)) AS "Cost ctr code",
        pick(['Associate', 'Manager', 'Director', 'Vice President'], u(who, 'grade') ** 1.5) AS "Job grade",
        ['I. Tennant', 'J. Ullah', 'K. Varga', 'L. Wynne', 'M. Yeo'][who % 5 + 1] AS "Approver",
        pick(['Client visit', 'Conference', 'Internal meeting', 'Training', 'Recruiting'], u(r, 'purpose') ** 1.6) AS "Trip purpose",
        ['London', 'Manchester', 'Glasgow', 'Paris', 'Berlin', 'Munich', 'Madrid', 'New York', 'Boston', 'Singapore'][city + 1] AS "Dest. city",
        ['United Kingdom', 'United Kingdom', 'United Kingdom', 'France', 'Germany', 'Germany', 'Spain', 'United States', 'United States', 'Singapore'][city + 1] AS "Dest. country",
        ['Airfare', 'Lodging', 'Meals', 'Taxi', 'Rail', 'Mileage', 'Entertainment'][kind + 1] AS "Expense type",
        CASE kind WHEN 0 THEN pick(['Albion Air', 'SkyBridge', 'Meridian Airways', 'JetNord'], u(i, 'vendor') ** 1.4)
            WHEN 1 THEN pick(['Staywell', 'Regent Court', 'CityNest', 'Parkline'], u(i, 'vendor') ** 1.4) WHEN 3 THEN pick(['Zipcab', 'Metro Cars'], u(i, 'vendor'))
            WHEN 4 THEN pick(['Trackline', 'Intercity Express'], u(i, 'vendor')) WHEN 5 THEN NULL
            ELSE pick(['Olive & Ash', 'The Grill Room', 'Noodle Yard', 'Brasserie Lune'], u(i, 'vendor')) END AS "Merchant",
        departed + below(days, u(i, 'date')) AS "Expense date", submitted AS "Submitted on",
        CASE WHEN status = 'Reimbursed' THEN submitted + 3 + below(14 + 4 * (who % 5), u(r, 'repay')) END AS "Reimbursed on",
        status AS "Report status", amount AS "Amount claimed, GBP",
        CASE WHEN city < 3 AND kind NOT IN (0, 4, 5) THEN round(amount / 6, 2) ELSE 0 END AS "Reclaimable VAT, GBP",
        CASE WHEN city < 3 OR kind = 5 THEN 'GBP' WHEN city < 7 THEN 'EUR' WHEN city < 9 THEN 'USD' ELSE 'SGD' END AS "Orig. currency",
        CASE "Orig. currency" WHEN 'GBP' THEN 1 WHEN 'EUR' THEN 1.17 WHEN 'USD' THEN 1.26 ELSE 1.69 END AS "FX rate",
        cabin AS "Cabin class", nights AS "No. of nights", miles AS "Miles driven",
        CASE WHEN u(i, 'receipt') < 0.88 THEN 'Y' ELSE 'N' END AS "Receipt attached?",
        (u(i, 'policy') < 0.05 + 0.16 * u(who, 'careless') + 0.25 * (cabin IS NOT DISTINCT FROM 'Business')::INT)::INT AS "Policy exception?",
        CASE WHEN "Trip purpose" = 'Client visit' AND u(r, 'bill') < 0.65 THEN 'Y' ELSE 'N' END AS "Billable to client?",
        CASE WHEN status = 'Reimbursed' THEN 'AP' || strftime(submitted, '%Y%m') END AS "ERP export batch"
    FROM draws ORDER BY submitted, i
) TO 'expense_lines.csv';
