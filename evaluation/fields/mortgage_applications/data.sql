CREATE TABLE draws AS
SELECT i,
    DATE '2023-01-02' + below(728, u(i, 'day') ** 0.9) AS received,
    below(14, u(i, 'officer') ** 1.25) AS officer,
    pick(['PURCHASE', 'PURCHASE', 'PURCHASE', 'RATE_TERM_REFI', 'CASH_OUT_REFI', 'CONSTRUCTION'], u(i, 'purpose') ** 1.15) AS purpose,
    pick(['CONVENTIONAL', 'FHA', 'VA', 'JUMBO'], u(i, 'program') ** 1.8) AS program,
    1000 * (160 + below(520, u(i, 'value') ** 1.5) + 950 * (program = 'JUMBO')::INT) AS worth,
    round(worth * (0.52 + 0.45 * u(i, 'ltv') ** 0.7), -2)::INT AS principal,
    590 + below(240, u(i, 'fico') ** 0.75) AS score,
    received + 4 + below(20 + officer, u(i, 'decide')) AS decided,
    decided + 9 + below(32, u(i, 'fund')) AS funded,
    CASE WHEN decided > DATE '2024-12-31' THEN 'IN_UNDERWRITING' WHEN u(i, 'withdraw') < 0.1 THEN 'WITHDRAWN'
        WHEN u(i, 'deny') < 0.06 + (830 - score) / 900 THEN 'DENIED' WHEN funded > DATE '2024-12-31' THEN 'CLEAR_TO_CLOSE' ELSE 'FUNDED' END AS state,
    pick(['RETAIL', 'BROKER', 'ONLINE', 'CORRESPONDENT'], u(i, 'channel') ** 1.5) AS channel
FROM range(3200) t(i);

COPY (
    SELECT 'MA' || (5500000 + i) AS APPL_NBR, CASE WHEN u(i, 'legacy') < 0.3 THEN 'LX' || (81000 + i) END AS LEGACY_REF,
        received AS APPL_RECEIVED_DT,
        CASE WHEN state NOT IN ('IN_UNDERWRITING', 'WITHDRAWN') THEN decided END AS UW_DECISION_DT,
        CASE WHEN state = 'FUNDED' THEN funded END AS FUNDED_DT, state AS APPL_STATUS,
        CASE WHEN state = 'DENIED' THEN pick(['DEBT_RATIO', 'CREDIT_HISTORY', 'COLLATERAL', 'INCOMPLETE_FILE', 'EMPLOYMENT'], u(i, 'why') ** 1.4) END AS DENIAL_RSN,
        channel AS ORIG_CHANNEL,
        CASE WHEN channel = 'BROKER' THEN pick(['Keystone Home Loans', 'Bluebird Lending', 'Mesa Funding', 'Trailhead Capital', 'Oakline Partners', 'First Porch'], u(i, 'broker') ** 1.3) END AS BROKER_FIRM,
        ['Alvarez, Rita', 'Boone, Carl', 'Cho, Dana', 'Dietz, Emil', 'Ekwueme, Faith', 'Foley, Grant', 'Gupta, Hema', 'Hale, Ivan',
            'Ibarra, June', 'Jansen, Kurt', 'Kwan, Lily', 'Lomax, Moe', 'Mercer, Nina', 'Novak, Otto'][officer + 1] AS LOAN_OFFICER_NM,
        ['Denver', 'Phoenix', 'Boise', 'Reno'][officer % 4 + 1] AS BRANCH_NM,
        purpose AS LOAN_PURPOSE, program AS LOAN_PROGRAM,
        CASE WHEN u(i, 'arm') < 0.2 THEN 'ARM' ELSE 'FIXED' END AS AMORT_TYPE,
        pick([360, 360, 360, 240, 180], u(i, 'term')) AS TERM_MTHS, principal AS LOAN_AMT, worth AS APPRAISED_VAL,
        round(100 * principal / worth, 1) AS LTV_PCT, round(18 + 34 * u(i, 'dti'), 1) AS DTI_PCT,
        round(8 * (5.6 + (830 - score) / 250 + u(i, 'rate'))) / 8 AS NOTE_RATE_PCT,
        CASE WHEN u(i, 'thin') > 0.03 THEN score END AS BORR_CREDIT_SCORE,
        round(principal / (2.2 + 2.4 * u(i, 'income')), -2)::INT AS BORR_ANNUAL_INCOME,
        CASE WHEN purpose = 'PURCHASE' AND u(i, 'first') < 0.38 THEN 'Y' ELSE 'N' END AS FIRST_TIME_BUYER_IND,
        CASE WHEN u(i, 'self') < 0.16 THEN 'Y' ELSE 'N' END AS SELF_EMPL_IND,
        pick(['SINGLE_FAMILY', 'CONDO', 'TOWNHOUSE', 'MULTI_UNIT'], u(i, 'property') ** 2) AS PROP_TYPE,
        pick(['CO', 'AZ', 'ID', 'NV', 'UT', 'NM'], u(i, 'state') ** 1.3) AS PROP_STATE,
        pick(['PRIMARY', 'INVESTMENT', 'SECOND_HOME'], u(i, 'occupancy') ** 3.5) AS OCCUPANCY_TYPE,
        CASE WHEN state = 'FUNDED' THEN round(principal * (0.004 + 0.007 * u(i, 'fee')), 2) END AS ORIG_FEE_AMT,
        9100 + i % 7 AS ETL_BATCH_ID
    FROM draws ORDER BY received, i
) TO 'MTG_APPL_EXTRACT.csv';
