CREATE TABLE draws AS
SELECT i, DATE '2016-01-01' + below(3100, u(i, 'opened') ** 0.8) AS opened,
    below(4, u(i, 'product') ** 1.6) AS product,
    560 + below(145, u(i, 'a')) + below(145, u(i, 'b')) AS score,
    100 * (15 + below(90 + 55 * product, u(i, 'limit'))) AS credit,
    u(i, 'closed') < 0.2 - 0.03 * product AS closed,
    NOT closed AND u(i, 'owes') > 0.18 AS owes
FROM range(2400) t(i);

COPY (
    SELECT 8800100 + i AS "Cardholder ID",
        21 + below(56, u(i, 'age') ** 1.2) AS "Age",
        pick(['F', 'M'], u(i, 'gender')) AS "Gender",
        pick(['Texas', 'Florida', 'Georgia', 'Arizona', 'Colorado', 'Virginia', 'Oregon', 'Nevada'], u(i, 'state') ** 1.4) AS "State",
        pick(['Salaried', 'Self-Employed', 'Retired', 'Part-Time', 'Student'], u(i, 'work') ** 2) AS "Employment Type",
        CASE WHEN u(i, 'declared') > 0.07 THEN 500 * (44 + 25 * product + below(220, u(i, 'income') ** 1.7)) END AS "Annual Income",
        score AS "Credit Score",
        ['Everyday', 'Cashback', 'Gold', 'Platinum'][product + 1] AS "Card Product",
        pick(['Online', 'Branch', 'Direct Mail', 'Referral', 'Retail Partner'], u(i, 'channel') ** 1.4) AS "Acquisition Channel",
        opened AS "Open Date",
        CASE WHEN closed THEN opened + 30 + below(DATE '2024-12-01' - opened, u(i, 'close')) END AS "Close Date",
        CASE WHEN closed THEN 'Closed' ELSE 'Active' END AS "Account Status",
        credit AS "Credit Limit",
        CASE WHEN owes THEN round(credit * 1.04 * u(i, 'balance') ** 1.8, 2) ELSE 0 END AS "Current Balance",
        round(31 - (score - 560) / 22 + 2 * u(i, 'rate'), 2) AS "Interest Rate",
        [0, 0, 95, 395][product + 1] AS "Annual Fee",
        round(150 + (14000 + 7000 * product) * u(i, 'spend') ** 1.8, 2) AS "Purchase Amount",
        4 + below(160 + 30 * product, u(i, 'spend') * (0.6 + 0.4 * u(i, 'count'))) AS "Purchase Count",
        below(60000, u(i, 'points') ** 2.5) AS "Reward Points",
        CASE WHEN owes AND u(i, 'late') < (880 - score) / 1000 THEN 1 + below(130, u(i, 'days') ** 1.6) ELSE 0 END AS "Days Past Due",
        CASE WHEN u(i, 'auto') < 0.4 + 0.06 * product THEN 'Yes' ELSE 'No' END AS "Autopay",
        CASE WHEN u(i, 'paper') < 0.68 THEN 'Yes' ELSE 'No' END AS "Paperless"
    FROM draws ORDER BY i
) TO 'cardholders.csv';
