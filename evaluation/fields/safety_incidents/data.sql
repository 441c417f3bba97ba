-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE base AS
SELECT i, DATE '2022-01-01' + n(i, 'day', 0, 1095) AS happened,
  pick(i, 'type', ['Near Miss', 'First Aid', 'Property Damage', 'Medical Treatment', 'Lost Time']) AS kind,
  kind IN ('First Aid', 'Medical Treatment', 'Lost Time') AS hurt,
  happened + floor(pow(u(i, 'lag'), 3) * 9)::INT AS reported,
  u(i, 'open') < (CASE WHEN happened >= DATE '2024-07-01' THEN 0.45 ELSE 0.06 END) AS still_open,
  n(i, 'estimate', 50, CASE kind WHEN 'Lost Time' THEN 32000 WHEN 'Property Damage' THEN 14000 WHEN 'Medical Treatment' THEN 6000 ELSE 400 END) AS estimate
FROM range(1, 1461) t(i);

COPY (
  SELECT 'INC-' || (20000 + i) AS INC_NO, happened AS INC_DT, reported AS RPT_DT,
    CASE WHEN NOT still_open THEN reported + n(i, 'close', 2, CASE WHEN hurt THEN 75 ELSE 35 END) END AS CLOSE_DT,
    pick(i, 'site', ['Ironvale', 'Port Selby', 'Kingsmoor', 'Dunmere', 'Alder Creek']) AS SITE,
    pick(i, 'dept', ['Warehouse', 'Assembly', 'Maintenance', 'Welding', 'Shipping', 'Paint Shop']) AS DEPT,
    pick(i, 'shift', ['Day', 'Swing', 'Night']) AS SHIFT, 'E' || n(i, 'person', 3000, 3620) AS EMP_ID, kind AS INC_TYPE,
    CASE WHEN kind = 'Lost Time' THEN pick(i, 'sev', ['High', 'Critical']) ELSE pick(i, 'sev', ['Low', 'Medium', 'High']) END AS SEV_LVL,
    pick(i, 'hazard', ['Slip or Trip', 'Manual Handling', 'Forklift', 'Machinery', 'Chemical', 'Electrical', 'Working at Height']) AS HAZ_CAT,
    CASE WHEN NOT still_open THEN pick(i, 'cause', ['Procedure Not Followed', 'Housekeeping', 'Equipment Failure', 'Training Gap', 'Fatigue']) END AS ROOT_CAUSE,
    CASE WHEN hurt THEN pick(i, 'part', ['Hand', 'Back', 'Foot', 'Eye', 'Knee', 'Head']) END AS BODY_PART,
    CASE WHEN kind IN ('Medical Treatment', 'Lost Time') THEN 'Y' ELSE 'N' END AS OSHA_REC_FLG,
    CASE WHEN u(i, 'ppe') < 0.78 THEN 'Y' ELSE 'N' END AS PPE_WORN,
    CASE WHEN u(EMP_ID, 'contractor') < 0.2 THEN 'Y' ELSE 'N' END AS CONTRACTOR_FLG,
    CASE WHEN kind = 'Lost Time' THEN n(i, 'lost', 1, 48) ELSE 0 END AS LOST_DAYS,
    CASE WHEN kind IN ('Medical Treatment', 'Lost Time') THEN n(i, 'restricted', 0, 25) ELSE 0 END AS RESTR_DAYS,
    estimate AS EST_COST, CASE WHEN NOT still_open THEN round(estimate * (0.7 + 0.8 * u(i, 'actual')), 2) END AS ACT_COST,
    CASE WHEN still_open THEN 'Open' ELSE 'Closed' END AS STATUS
  FROM base ORDER BY happened, i
) TO 'incidents.csv';
