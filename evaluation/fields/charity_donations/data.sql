-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];
CREATE MACRO person(i) AS
  ['Amara', 'Ben', 'Carmen', 'Dev', 'Elin', 'Farid', 'Grace', 'Hugo', 'Imogen', 'Jonas', 'Keiko', 'Liam', 'Mina', 'Noel', 'Olga', 'Pablo', 'Ruth'][1 + i % 17]
  || ' ' || ['Abbott', 'Brandt', 'Castillo', 'Doyle', 'Eze', 'Fraser', 'Gupta', 'Hale', 'Ito', 'Jensen', 'Kovac', 'Lowe', 'Mensah', 'Novak', 'Ortiz', 'Pryce', 'Quinn', 'Rossi', 'Shah', 'Tran', 'Usman', 'Vance', 'Walsh'][1 + i % 23];

COPY (
  SELECT 'C' || (5000 + i) AS "Constituent ID", person(i) AS "Constituent Name",
    pick(i, 'segment', ['Community', 'Alumni', 'Volunteer', 'Patron', 'Trustee']) AS "Segment",
    pick(i, 'region', ['London', 'South West', 'Midlands', 'Scotland', 'Wales', 'North East']) AS "Region",
    CASE WHEN u(i, 'no age') > 0.08 THEN n(i, 'age', 19, 88) END AS "Age",
    pick(i, 'source', ['Website', 'Face to Face', 'Referral', 'Social Media']) AS "Acquisition Source",
    DATE '2014-01-01' + n(i, 'joined', 0, 2920) AS "Date Added",
    CASE WHEN u(i, 'opt in') < 0.64 THEN 'Y' ELSE 'N' END AS "Email Opt-In"
  FROM range(1, 381) t(i)
) TO 'constituents.csv';

COPY (
  SELECT 'G' || (90000 + i) AS "Gift ID", 'C' || (5001 + floor(pow(u(i, 'donor'), 1.3) * 360)::INT) AS "Constituent ID",
    DATE '2022-01-01' + n(i, 'date', 0, 1095) AS "Gift Date",
    round(5 + 90 * u(i, 'small') + 3000 * pow(u(i, 'large'), 25))::INT AS "Gift Amount",
    pick(i, 'appeal', ['Annual Giving', 'Emergency Relief', 'Fun Run', 'Gala Dinner', 'Radio Appeal', 'School Partners']) AS "Appeal",
    pick(i, 'fund', ['Unrestricted', 'Clean Water', 'Education', 'Health Clinics']) AS "Fund",
    pick(i, 'method', ['Card', 'Direct Debit', 'PayPal', 'Cheque', 'Cash']) AS "Payment Method",
    CASE WHEN "Payment Method" = 'Direct Debit' OR ("Payment Method" = 'Card' AND u(i, 'regular') < 0.3) THEN 'Yes' ELSE 'No' END AS "Recurring?",
    CASE WHEN u(i, 'gift aid') < 0.58 THEN 'Yes' ELSE 'No' END AS "Gift Aid",
    round("Gift Amount" * CASE "Payment Method" WHEN 'Card' THEN 0.019 WHEN 'PayPal' THEN 0.029 WHEN 'Direct Debit' THEN 0.01 ELSE 0 END, 2) AS "Processing Fee",
    CASE WHEN u(i, 'unthanked') > 0.15 THEN "Gift Date" + n(i, 'thanked', 1, 24) END AS "Acknowledged Date"
  FROM range(1, 2201) t(i)
) TO 'gifts.csv';
