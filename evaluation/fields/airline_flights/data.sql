-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE base AS
SELECT i, n(i, 'tail', 1, 70) AS tail,
  pick(tail, 'carrier', ['Bluejay', 'Northstar', 'Pacifica', 'Redwing', 'Sunline']) AS carrier,
  pick(tail, 'type', ['B737', 'A320', 'E175', 'A321']) AS equipment,
  CASE equipment WHEN 'B737' THEN 162 WHEN 'A320' THEN 150 WHEN 'E175' THEN 76 ELSE 190 END AS seats,
  pick(i, 'origin', ['ATL', 'ORD', 'DFW', 'DEN', 'JFK', 'SEA']) AS origin,
  pick(i, 'dest', list_filter(['LAX', 'ORD', 'MIA', 'BOS', 'ATL', 'SFO', 'PHX', 'DEN', 'MSP', 'LAS'], lambda x: x <> origin)) AS dest,
  n(least(origin, dest) || greatest(origin, dest), 'miles', 380, 2300) AS miles,
  DATE '2024-01-01' + n(i, 'day', 0, 365) AS flown,
  flown::TIMESTAMP + to_minutes(5 * n(i, 'slot', 72, 263)) AS sched,
  u(i, 'cancel') < 0.04 AS cancelled,
  CASE WHEN NOT cancelled THEN n(i, 'early', -9, 6) + floor(pow(u(i, 'delay'), 7) * (40 + 9 * hour(sched)))::INT END AS dep_delay,
  dep_delay + n(i, 'air', -14, 12) AS arr_delay
FROM range(1, 2901) t(i);

COPY (
  SELECT 880000 + i AS FLT_ID, flown AS FL_DATE, carrier AS CARRIER, 'N' || (300 + 7 * tail) || upper(carrier[1:2]) AS TAIL_NUM,
    equipment AS ACFT_TYPE, origin AS ORIG, dest AS DEST, sched AS SCHED_DEP,
    sched + to_minutes(dep_delay) AS ACT_DEP, sched + to_minutes(arr_delay + 40 + miles // 8) AS ACT_ARR,
    dep_delay AS DEP_DLY_MIN, arr_delay AS ARR_DLY_MIN,
    CASE WHEN arr_delay >= 15 THEN pick(i, 'cause', ['Late Aircraft', 'Weather', 'ATC', 'Maintenance', 'Crew']) END AS DLY_CAUSE,
    cancelled::INT AS CNCL_FLG, (NOT cancelled AND u(i, 'divert') < 0.015)::INT AS DIVERTED, miles AS DIST_MI,
    CASE WHEN NOT cancelled THEN seats END AS SEATS,
    CASE WHEN NOT cancelled THEN floor(seats * (0.58 + 0.42 * u(i, 'load')))::INT END AS PAX,
    CASE WHEN NOT cancelled THEN round(miles * seats * (0.03 + 0.008 * u(i, 'fuel')))::INT END AS FUEL_KG
  FROM base ORDER BY sched, i
) TO 'flights.csv';
