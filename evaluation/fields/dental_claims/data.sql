CREATE TABLE heads AS
SELECT c, below(720, u(c, 'member') ** 1.25) AS mbr,
    below(18, u(c, 'provider') ** 1.3) AS prv,
    DATE '2024-01-01' + below(366, u(c, 'day')) AS seen,
    pick(['Electronic', 'Portal', 'Paper'], u(c, 'route') ** 2.2) AS route,
    CASE WHEN u(c, 'deny') < 0.08 + prv * 0.006 THEN 'Denied' WHEN u(c, 'pend') < 0.06 THEN 'Pended' ELSE 'Paid' END AS state
FROM range(1900) t(c);

CREATE TABLE procs AS
SELECT * FROM (VALUES (0, 'D1110', 'Prophylaxis', 'Preventive', 105, 1.0), (1, 'D0120', 'Periodic Exam', 'Diagnostic', 62, 1.0), (2, 'D0274', 'Bitewing Radiographs', 'Diagnostic', 78, 1.0),
    (3, 'D2391', 'Composite Filling', 'Restorative', 195, 0.8), (4, 'D1206', 'Fluoride Varnish', 'Preventive', 44, 1.0), (5, 'D4341', 'Scaling and Root Planing', 'Periodontics', 270, 0.8),
    (6, 'D7140', 'Extraction', 'Oral Surgery', 210, 0.8), (7, 'D2740', 'Ceramic Crown', 'Restorative', 1280, 0.5), (8, 'D1351', 'Sealant', 'Preventive', 58, 1.0),
    (9, 'D3330', 'Root Canal', 'Endodontics', 1150, 0.5), (10, 'D6010', 'Implant Placement', 'Oral Surgery', 2200, 0.5)) t(p, code, label, family, fee, cover);

CREATE TABLE items AS
SELECT * FROM (
    SELECT *, c * 3 + k AS i, below(11, u(i, 'procedure') ** 1.7) AS chosen
    FROM heads, range(3) t(k) WHERE k <= below(3, u(c, 'lines') ** 1.3)
) JOIN procs ON p = chosen;

COPY (
    SELECT 'CL' || (2400000 + c) AS clm_no,
        'M' || (61000 + mbr) AS mbr_id,
        4 + below(74, u(mbr, 'age')) AS mbr_age,
        pick(['F', 'M'], u(mbr, 'sex')) AS mbr_sex,
        pick(['Norland Schools', 'Apex Freight', 'City of Dunmore', 'Birch Health', 'Tessel Labs', 'Oakway Foods'], u(mbr, 'group') ** 1.4) AS empl_grp,
        pick(['PPO', 'DHMO', 'Indemnity'], u(mbr, 'plan') ** 1.8) AS plan_typ,
        'PV' || (300 + prv) AS prov_id,
        seen AS svc_dt,
        seen + 1 + below(25, u(c, 'sent') ** 2) AS rcvd_dt,
        CASE WHEN state <> 'Pended' THEN rcvd_dt + 1 + below(CASE route WHEN 'Paper' THEN 40 WHEN 'Portal' THEN 22 ELSE 16 END, u(c, 'decide') ** 1.4) END AS decn_dt,
        route AS subm_mthd,
        state AS clm_stat,
        CASE WHEN state = 'Denied' THEN pick(['Frequency Limit', 'Not Covered', 'Missing Documentation', 'Annual Max Reached', 'Waiting Period'], u(c, 'why') ** 1.4) END AS deny_rsn,
        CASE WHEN u(c, 'auth') < 0.2 THEN 'Y' ELSE 'N' END AS preauth_ind,
        CASE WHEN u(c, 'cob') < 0.09 THEN 'Y' ELSE 'N' END AS cob_ind,
        'BT' || strftime(rcvd_dt, '%y%W') AS btch_no,
        pick(['FAC1', 'FAC2'], u(c, 'system')) AS src_sys
    FROM heads ORDER BY c
) TO 'clm_hdr.csv';

COPY (
    SELECT 'CL' || (2400000 + c) AS clm_no,
        k + 1 AS ln_no,
        code AS proc_cd,
        CASE WHEN p IN (3, 6, 7, 8, 9, 10) THEN 1 + below(32, u(i, 'tooth')) END AS tooth_no,
        CASE WHEN p = 3 THEN pick(['O', 'M', 'D', 'B', 'L'], u(i, 'surface')) END AS surf_cd,
        round(fee * (0.95 + 0.35 * u(prv, 'fees') + 0.1 * u(i, 'fee')), 2) AS billed_amt,
        CASE WHEN state = 'Paid' THEN round(fee * (0.7 + 0.2 * u(prv, 'contract')), 2) ELSE 0 END AS allow_amt,
        CASE WHEN state = 'Paid' AND cover < 1 AND u(i, 'deductible') < 0.4 THEN 50 ELSE 0 END AS ded_amt,
        round((allow_amt - ded_amt) * cover, 2) AS plan_paid_amt,
        round(allow_amt - plan_paid_amt, 2) AS pt_resp_amt,
        'OFFICE' AS pos_cd,
        CASE WHEN u(i, 'remark') < 0.08 THEN 'N' || (10 + below(6, u(i, 'note'))) END AS rmk_cd
    FROM items ORDER BY c, k
) TO 'clm_ln.csv';

COPY (
    SELECT 'PV' || (300 + p) AS prov_id,
        'Dr. ' || ['Abara', 'Bellamy', 'Cho', 'Dietrich', 'Espinoza', 'Farrow', 'Gupta', 'Hollis', 'Ibsen', 'Jarrah', 'Kowal', 'Lund', 'Mehta', 'Novak', 'Okafor', 'Pires', 'Quill', 'Rosen'][p + 1] AS prov_nm,
        ['Brightside Dental', 'Elm Street Dental', 'Lakeview Smiles', 'Summit Oral Care', 'Parkway Dental'][p % 5 + 1] AS clinic_nm,
        ['OH', 'MI', 'OH', 'IN', 'PA'][p % 5 + 1] AS prov_st,
        CASE WHEN p IN (3, 7, 11, 14, 16) THEN 'Out of Network' ELSE 'In Network' END AS ntwk_stat,
        1400000000 + below(99999999, u(p, 'npi')) AS npi,
        DATE '2012-01-01' + below(4000, u(p, 'credential')) AS cred_dt
    FROM range(18) t(p)
) TO 'prov.csv';

COPY (SELECT code AS proc_cd, label AS proc_desc, family AS proc_cat FROM procs ORDER BY code) TO 'proc_ref.csv';
