-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE item AS
SELECT i, 'B' || (3100000 + 13 * i) AS ItemBarcode,
  'The ' || ['Silent', 'Copper', 'Hollow', 'Winter', 'Paper', 'Distant', 'Crooked', 'Amber', 'Salted', 'Patient', 'Borrowed', 'Seventh', 'Woven', 'Restless', 'Marble', 'Unlit', 'Tidal', 'Velvet', 'Narrow', 'Gilded'][1 + i % 20]
    || ' ' || ['Orchard', 'Ferry', 'Almanac', 'Lantern', 'Meridian', 'Attic', 'Heron', 'Causeway', 'Atlas', 'Kettle', 'Signal', 'Quarry', 'Loom', 'Estuary', 'Parlour'][1 + i // 20] AS Title,
  pick(i, 'surname', ['Ashgrove', 'Belmarr', 'Cottrane', 'Dunwick', 'Eskell', 'Farrowby', 'Glenholt', 'Hathersay']) || ', ' || pick(i, 'given', ['Ione', 'Marek', 'Tamsin', 'Odo']) AS Author,
  pick(i, 'format', ['Book', 'Book', 'Audiobook', 'DVD', 'Large Print']) AS MaterialType,
  pick(i, 'collection', ['Adult Fiction', 'Children', 'Nonfiction', 'Mystery', 'Young Adult', 'Local History']) AS Collection,
  n(i, 'year', 1988, 2022) AS PublicationYear, round(8 + 42 * u(i, 'cost'), 2) AS ReplacementCost
FROM range(0, 300) t(i);

CREATE TABLE patron AS
SELECT i, 20500 + i AS PatronId, pick(i, 'category', ['Adult', 'Juvenile', 'Senior', 'Student', 'Staff']) AS PatronCategory,
  pick(i, 'home', ['Central', 'Eastbrook', 'Millfield', 'Oak Hill', 'Southside']) AS HomeBranch,
  DATE '2015-01-01' + n(i, 'registered', 0, 2900) AS RegisteredDate,
  CASE WHEN u(i, 'notice') < 0.92 THEN pick(i, 'how', ['Email', 'SMS', 'Phone']) END AS NoticePreference
FROM range(0, 450) t(i);

CREATE TABLE loan AS
SELECT i, floor(pow(u(i, 'item'), 1.7) * 300)::INT AS item_no, floor(pow(u(i, 'patron'), 1.4) * 450)::INT AS patron_no,
  DATE '2023-01-01' + n(i, 'day', 0, 730) AS out_day, pick(i, 'renewals', [0, 0, 0, 1, 2, 3]) AS renewals,
  out_day + 21 + 14 * renewals AS due, greatest(out_day + 1, due - n(i, 'early', 0, 18) + floor(pow(u(i, 'late'), 6) * 50)::INT) AS back_day,
  u(i, 'lost') < 0.025 AS lost, CASE WHEN NOT lost AND back_day <= DATE '2024-12-31' THEN back_day END AS back,
  CASE WHEN back > due THEN 0.25 * (back - due) ELSE 0 END AS fine
FROM range(1, 3201) t(i);

COPY (SELECT * EXCLUDE (i) FROM item ORDER BY i) TO 'items.csv';
COPY (SELECT * EXCLUDE (i) FROM patron ORDER BY i) TO 'patrons.csv';
COPY (
  SELECT 700000 + l.i AS LoanId, ItemBarcode, PatronId,
    CASE WHEN u(l.i, 'away') < 0.75 THEN HomeBranch ELSE pick(l.i, 'branch', ['Central', 'Eastbrook', 'Millfield', 'Oak Hill', 'Southside']) END AS CheckoutBranch,
    out_day::TIMESTAMP + to_minutes(n(l.i, 'minute', 540, 1199)) AS CheckoutDateTime, due AS DueDate, back AS ReturnDate,
    CASE WHEN lost THEN 'Lost' WHEN back IS NULL THEN 'On Loan' ELSE 'Returned' END AS LoanStatus, renewals AS RenewalCount,
    CASE WHEN u(l.i, 'self') < 0.58 THEN 'Y' ELSE 'N' END AS IsSelfCheckout, CASE WHEN u(l.i, 'hold') < 0.24 THEN 'Y' ELSE 'N' END AS FilledFromHold,
    fine AS FineAssessed, CASE WHEN u(l.i, 'paid') < 0.64 THEN fine ELSE 0 END AS FinePaid
  FROM loan l JOIN item ON item.i = item_no JOIN patron ON patron.i = patron_no ORDER BY CheckoutDateTime, LoanId
) TO 'loans.csv';
