CREATE TABLE accts AS
SELECT a, 1 + below(5, u(a, 'tariff') ** 1.5) AS tariff,
    below(7, u(a, 'town') ** 1.3) AS town,
    u(a, 'autopay') < 0.42 AS auto,
    u(a, 'smart') < 0.64 AS smart
FROM range(210) t(a);

CREATE TABLE draws AS
SELECT *, a * 18 + m AS i,
    (DATE '2024-01-03' + to_months(m::INT))::DATE + (a % 4 * 6)::INT AS billed,
    round([620, 760, 540, 2600, 9000][tariff] * (0.5 + u(a, 'size')) * (0.85 + 0.3 * u(i, 'use')) * (1 + 0.22 * cos(m * pi() / 3)))::INT AS kwh,
    u(i, 'paid') > CASE WHEN auto THEN 0.02 ELSE 0.07 + m * 0.006 END AS settled,
    CASE WHEN auto THEN 18 + below(4, u(i, 'lag')) ELSE 2 + below(34 + town * 2, u(i, 'lag') ** 1.3) END AS lag_days
FROM accts, range(18) t(m) WHERE m >= below(12, u(a, 'start') ** 6);

COPY (
    SELECT 88000000 + row_number() OVER (ORDER BY billed, a) AS BILL_NO,
        'A' || (400100 + a) AS ACCT_NO,
        'CY0' || (1 + a % 4) AS CYCLE_CD,
        billed AS BILL_DT,
        billed + 21 AS DUE_DT,
        CASE WHEN settled THEN billed + lag_days END AS PAID_DT,
        28 + below(6, u(i, 'days')) AS SERVICE_DAYS,
        CASE WHEN u(i, 'read') < CASE WHEN smart THEN 0.03 ELSE 0.24 END THEN 'ESTIMATED' ELSE 'ACTUAL' END AS READ_TYPE,
        kwh AS USAGE_KWH,
        CASE WHEN tariff >= 4 THEN round(kwh / (220 + 160 * u(i, 'peak')), 1) END AS PEAK_DEMAND_KW,
        round(kwh * [0.152, 0.139, 0.108, 0.131, 0.094][tariff], 2) AS ENERGY_CHG_AMT,
        [12.5, 14.0, 6.0, 32.0, 140.0][tariff] AS FIXED_CHG_AMT,
        round((ENERGY_CHG_AMT + FIXED_CHG_AMT) * 0.06, 2) AS TAX_AMT,
        CASE WHEN (NOT settled OR lag_days > 21) AND u(i, 'waive') < 0.8 THEN round(5 + ENERGY_CHG_AMT * 0.015, 2) ELSE 0 END AS LATE_FEE_AMT,
        round(ENERGY_CHG_AMT + FIXED_CHG_AMT + TAX_AMT + LATE_FEE_AMT, 2) AS TOTAL_BILL_AMT,
        CASE WHEN settled THEN 0 ELSE TOTAL_BILL_AMT END AS OPEN_BAL_AMT,
        CASE WHEN settled AND auto THEN 'BANK DRAFT' WHEN settled THEN pick(['CARD', 'CHECK', 'CASH', 'MONEY ORDER'], u(i, 'method') ** 2) END AS PAY_METHOD,
        CASE WHEN u(i, 'dispute') < CASE WHEN READ_TYPE = 'ESTIMATED' THEN 0.16 ELSE 0.035 END THEN 'Y' ELSE 'N' END AS DISPUTE_FLG,
        'CISBATCH' AS LAST_UPD_USER
    FROM draws ORDER BY billed, a
) TO 'BILL_HIST.csv';

COPY (
    SELECT 'A' || (400100 + a) AS ACCT_NO,
        'P' || (910000 + a * 13) AS PREMISE_ID,
        ['R1', 'R2', 'R3', 'C1', 'I1'][tariff] AS RATE_CD,
        ['Millbrook', 'Ashford', 'Cedar Falls', 'Lakemont', 'Granby', 'Port Ellis', 'Weston'][town + 1] AS SERVICE_CITY,
        ['EAST', 'WEST', 'VALLEY'][town % 3 + 1] AS OPS_DIVISION,
        DATE '2009-01-01' + below(5400, u(a, 'open')) AS CONNECT_DT,
        CASE WHEN smart THEN 'SMART' ELSE 'ANALOG' END AS METER_TYPE,
        CASE WHEN auto THEN 'Y' ELSE 'N' END AS AUTOPAY_FLG,
        CASE WHEN u(a, 'ebill') < 0.55 THEN 'Y' ELSE 'N' END AS EBILL_FLG,
        CASE WHEN u(a, 'solar') < 0.16 THEN 'Y' ELSE 'N' END AS SOLAR_FLG,
        CASE WHEN u(a, 'deposit') < 0.3 THEN 100 + 50 * below(6, u(a, 'held')) END AS DEPOSIT_AMT,
        CASE WHEN u(a, 'legacy') < 0.6 THEN 'OLD-' || (7000 + a * 3) END AS LEGACY_REF
    FROM accts ORDER BY a
) TO 'ACCT_MASTER.csv';

COPY (
    SELECT * FROM (VALUES ('R1', 'Standard Home', 'RESIDENTIAL', 'GL-4401'), ('R2', 'Time of Use', 'RESIDENTIAL', 'GL-4402'), ('R3', 'Low Income Assistance', 'RESIDENTIAL', 'GL-4403'),
        ('C1', 'General Service', 'COMMERCIAL', 'GL-4420'), ('I1', 'Large Power', 'INDUSTRIAL', 'GL-4430')) t(RATE_CD, RATE_DESC, CUST_CLASS, GL_CD)
) TO 'RATE_SCHED.csv';
