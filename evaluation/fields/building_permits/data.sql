-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE base AS
SELECT i, pick(i, 'type', ['Alteration', 'Electrical', 'Plumbing', 'Roofing', 'Solar', 'New Construction', 'Demolition']) AS kind,
  pick(i, 'occupancy', ['Single Family', 'Multifamily', 'Commercial', 'Industrial']) AS occupancy,
  DATE '2022-01-01' + floor(pow(u(i, 'applied'), 0.9) * 1096)::INT AS applied,
  u(i, 'expedite') < 0.16 AS expedited,
  applied + n(i, 'review', 2, CASE WHEN kind = 'New Construction' THEN 150 ELSE 50 END) // (1 + expedited::INT) AS decided,
  decided + n(i, 'build', 15, 320) AS done,
  CASE WHEN decided > DATE '2024-12-31' THEN 'IN REVIEW' WHEN u(i, 'fate') < 0.06 THEN 'DENIED' WHEN u(i, 'fate') < 0.1 THEN 'WITHDRAWN'
    WHEN done > DATE '2024-12-31' THEN 'ISSUED' WHEN u(i, 'fate') < 0.18 THEN 'EXPIRED' ELSE 'FINALED' END AS state,
  state IN ('ISSUED', 'EXPIRED', 'FINALED') AS granted,
  round((2000 + pow(u(i, 'value'), 3) * 90000) * CASE kind WHEN 'New Construction' THEN 40 WHEN 'Alteration' THEN 3 ELSE 1 END)::INT AS job_value,
  u(i, 'owner') < 0.14 AS by_owner,
  CASE WHEN granted THEN n(i, 'inspections', 1, 8) ELSE 0 END AS inspections
FROM range(1, 2601) t(i);

COPY (
  SELECT 'BP' || year(applied) || '-' || lpad(i::VARCHAR, 5, '0') AS PERMIT_NO,
    n(i, 'book', 101, 140) || '-' || n(i, 'lot', 1000, 1099) AS APN, kind AS PERMIT_TYP, occupancy AS OCC_CLASS, state AS STAT,
    applied AS APPL_DT, CASE WHEN granted THEN decided END AS ISSUE_DT, CASE WHEN state = 'FINALED' THEN done END AS FINAL_DT,
    pick(i, 'area', ['Old Town', 'Lakeview', 'Foundry', 'Cedar Flats', 'University', 'Bayside', 'Prospect Hill', 'Airport']) AS NBHD,
    'D' || n(i, 'district', 1, 5) AS COUNCIL_DIST,
    CASE WHEN NOT by_owner THEN pick(i, 'firm', ['Tarn', 'Bellwick', 'Ostrow', 'Redfern', 'Kestle', 'Marlow', 'Quince']) || pick(i, 'suffix', [' Builders', ' Contracting', ' & Sons']) END AS CONTR_NM,
    CASE WHEN by_owner THEN 'Y' ELSE 'N' END AS OWNER_BLDR_FLG, CASE WHEN expedited THEN 'Y' ELSE 'N' END AS EXPED_FLG,
    pick(i, 'reviewer', ['A. Voskel', 'D. Imbrey', 'L. Tanaro', 'M. Orlick', 'S. Penhale']) AS PLAN_RVWR, job_value AS EST_VALUATION,
    CASE WHEN kind IN ('New Construction', 'Alteration') THEN 80 + job_value // n(i, 'rate', 180, 340) END AS SQFT,
    CASE WHEN kind <> 'New Construction' THEN 0 WHEN occupancy = 'Single Family' THEN 1 WHEN occupancy = 'Multifamily' THEN 2 + job_value // 140000 ELSE 0 END AS NEW_DWELL_UNITS,
    round(95 + job_value * 0.009, 2) AS PERMIT_FEE, round(40 + job_value * 0.004 + 250 * expedited::INT, 2) AS PLAN_CHK_FEE,
    inspections AS INSP_CNT, round(inspections * 0.6 * pow(u(i, 'failures'), 2))::INT AS INSP_FAIL_CNT
  FROM base ORDER BY applied, i
) TO 'permits.csv';
