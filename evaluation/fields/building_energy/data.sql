-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE base AS
SELECT b, b * 100 + m AS i, (DATE '2022-01-01' + to_months(m))::DATE AS period,
  ['Alder', 'Birch', 'Chestnut', 'Elm', 'Hazel', 'Larch', 'Maple', 'Rowan'][1 + b % 8] || ' ' || ['House', 'Hall', 'Court', 'Centre'][1 + b // 8] AS building,
  pick(b, 'use', ['Office', 'Laboratory', 'Residential', 'Library', 'Sports']) AS kind,
  10 * n(b, 'area', 90, 1300) AS area,
  cos(2 * pi() * (m % 12) / 12) AS winter,
  round(area * (CASE kind WHEN 'Laboratory' THEN 19 ELSE 8 END + winter) * (0.85 + 0.3 * u(i, 'power')) * (1 - 0.003 * m))::INT AS power,
  pick(b, 'heat', ['Gas Boiler', 'Heat Pump', 'District Heating']) AS heating,
  CASE WHEN heating = 'Gas Boiler' THEN round(area * (9 + 7 * winter) * (0.8 + 0.4 * u(i, 'gas')))::INT ELSE 0 END AS gas,
  last_day(period) + n(i, 'billed', 2, 10) AS billed
FROM range(32) s(b), range(36) t(m);

COPY (
  SELECT 'INV-' || (100000 + i) AS "Bill No.", building AS "Building Name",
    ['North', 'Riverside', 'City', 'Science Park'][n(b, 'campus', 1, 4)] AS "Campus", kind AS "Primary Use",
    heating AS "Heating System", area AS "Floor Area (m2)", period AS "Billing Month",
    pick(b * 10 + year(period), 'supplier', ['Voltara', 'Brightgrid', 'Ecotide']) AS "Supplier",
    power AS "Electricity (kWh)", gas AS "Gas (kWh)",
    CASE WHEN u(b, 'panels') < 0.5 THEN round(area * (0.9 - 0.6 * winter) * (0.8 + 0.4 * u(i, 'sun')))::INT ELSE 0 END AS "Solar Generation (kWh)",
    round(power / 730 * (1.7 + u(i, 'peak')), 1) AS "Peak Demand (kW)",
    CASE WHEN u(i, 'no water') > 0.05 THEN round(area * (0.04 + 0.05 * u(i, 'water')), 1) END AS "Water (m3)",
    round(power * (0.2 + 0.07 * u(i, 'tariff')) + gas * 0.07, 2) AS "Total Cost (£)",
    round((power * 0.207 + gas * 0.183) / 1000, 2) AS "Emissions (tCO2e)",
    CASE WHEN u(i, 'estimate') < 0.14 THEN 'Yes' ELSE 'No' END AS "Estimated Reading",
    billed AS "Invoice Date", CASE WHEN u(i, 'unpaid') > 0.04 THEN billed + n(i, 'paid', 5, 50) END AS "Paid Date"
  FROM base ORDER BY period, b
) TO 'utility_bills.csv';
