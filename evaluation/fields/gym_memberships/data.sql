-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE base AS
SELECT i, pick(i, 'type', ['Standard', 'Premium', 'Off-Peak', 'Student', 'Corporate', 'Family']) AS kind,
  pick(i, 'club', ['Riverside', 'City Centre', 'Northgate', 'Harbour Point', 'Elm Park', 'Westfield Road']) AS club,
  DATE '2022-01-01' + n(i, 'join', 0, 1095) AS joined,
  joined + n(i, 'stay', 25, 700) AS ends,
  u(i, 'left') < 0.38 + 0.25 * u(club, 'churn') AND ends <= DATE '2024-12-31' AS gone,
  CASE WHEN gone THEN ends ELSE DATE '2024-12-31' END AS last_day,
  floor((last_day - joined) * pow(u(i, 'visits'), 1.7) * 0.5)::INT AS visits,
  CASE WHEN u(i, 'pt') < 0.3 THEN n(i, 'sessions', 1, 40) ELSE 0 END AS sessions
FROM range(1, 2401) t(i);

COPY (
  SELECT 'M' || (100200 + i) AS "Member Number", club AS "Home Club", kind AS "Membership Type",
    pick(i, 'term', ['Rolling', '12 Month', '6 Month']) AS "Contract Term",
    CASE WHEN gone THEN 'Cancelled' WHEN u(i, 'frozen') < 0.08 THEN 'Frozen' ELSE 'Active' END AS "Member Status",
    pick(i, 'gender', ['Female', 'Male']) AS "Gender",
    CASE WHEN kind = 'Student' THEN n(i, 'age', 18, 25) ELSE n(i, 'age', 19, 74) END AS "Age",
    joined AS "Join Date", CASE WHEN gone THEN ends END AS "Leave Date",
    CASE WHEN visits > 0 THEN greatest(joined, last_day - floor(pow(u(i, 'seen'), 3) * 150)::INT) END AS "Last Visit Date",
    CASE WHEN gone THEN pick(i, 'why', ['Not Using It', 'Cost', 'Moved Away', 'Injury', 'Joined Another Gym']) END AS "Leaving Reason",
    pick(i, 'lead', ['Website', 'Walk-In', 'Member Referral', 'Instagram', 'Leaflet']) AS "Lead Source",
    pick(i, 'seller', ['Bex Talwin', 'Omar Drey', 'Nia Corbel', 'Jon Askwell', 'Lita Vance', 'Kit Solano', 'Mae Brandle']) AS "Sold By",
    CASE kind WHEN 'Standard' THEN 38.5 WHEN 'Premium' THEN 62 WHEN 'Off-Peak' THEN 26 WHEN 'Student' THEN 21 WHEN 'Corporate' THEN 33 ELSE 84 END + n(i, 'fee', 0, 6) AS "Monthly Fee",
    pick(i, 'joining', [25, 0, 40, 15]) AS "Joining Fee",
    CASE WHEN u(i, 'owes') < 0.11 THEN round(20 + 190 * u(i, 'debt'), 2) ELSE 0 END AS "Outstanding Balance",
    pick(i, 'pay', ['Direct Debit', 'Direct Debit', 'Card', 'Cash']) AS "Payment Method",
    visits AS "Total Visits", floor(visits * 0.5 * u(i, 'classes'))::INT AS "Classes Attended",
    sessions AS "PT Sessions Bought", round(sessions * (0.4 + 0.6 * u(i, 'taken')))::INT AS "PT Sessions Used",
    CASE WHEN u(i, 'induction') < 0.66 THEN 'Yes' ELSE 'No' END AS "Induction Completed",
    CASE WHEN u(i, 'locker') < 0.18 THEN 'Yes' ELSE 'No' END AS "Locker Rental"
  FROM base ORDER BY i
) TO 'members.csv';
