CREATE TABLE draws AS
SELECT i,
    DATE '2020-01-01' + below(1827, u(i, 'day') ** 0.9) AS submitted,
    below(18, u(i, 'pi') ** 1.3) AS lead,
    below(7, u(i, 'sponsor') ** 1.5) AS sponsor,
    below(5, u(i, 'type') ** 1.7) AS kind,
    round((30000 + 900000 * u(i, 'ask') ** 2.4) * [1, 0.3, 0.5, 0.1, 2.2][kind + 1], -2)::INT AS ask,
    CASE WHEN submitted > DATE '2024-08-01' AND u(i, 'pending') < 0.6 THEN 'Pending' WHEN u(i, 'win') < 0.33 + 0.04 * sponsor THEN 'Awarded'
        WHEN u(i, 'win') < 0.95 THEN 'Declined' ELSE 'Withdrawn' END AS outcome,
    CASE WHEN outcome = 'Awarded' THEN round(ask * least(1, 0.65 + 0.55 * u(i, 'cut')), -2)::INT END AS award,
    submitted + (45 + below(120 + 15 * sponsor, u(i, 'notice'))) AS notified
FROM range(1600) t(i);

COPY (
    SELECT 'P' || (240000 + i) AS PROPOSAL_NO,
        ['Abara, N.', 'Bergstrom, K.', 'Cho, M.', 'Delgado, R.', 'Eze, C.', 'Fontaine, L.', 'Gupta, S.', 'Horvat, D.', 'Ibsen, T.',
            'Jalali, P.', 'Kowal, A.', 'Lindqvist, E.', 'Mbeki, Z.', 'Nolan, F.', 'Ortega, V.', 'Park, J.', 'Quist, H.', 'Rahimi, B.'][lead + 1] AS PI_NAME,
        ['Medicine', 'Engineering', 'Natural Sciences', 'Public Health', 'Social Sciences'][lead % 5 + 1] AS COLLEGE,
        ['National Health Fund', 'Federal Science Council', 'Halden Foundation', 'State Innovation Office', 'Corvex Labs', 'Marlow Trust', 'Brightwater Energy'][sponsor + 1] AS SPONSOR_NAME,
        ['Federal', 'Federal', 'Foundation', 'State', 'Industry', 'Foundation', 'Industry'][sponsor + 1] AS SPONSOR_TYPE,
        ['Research', 'Fellowship', 'Equipment', 'Conference', 'Center'][kind + 1] AS ACTIVITY_TYPE,
        pick(['New', 'Resubmission', 'Renewal'], u(i, 'round') ** 2) AS PROPOSAL_TYPE,
        submitted AS SUBMIT_DT,
        outcome AS STATUS,
        CASE WHEN outcome IN ('Awarded', 'Declined') THEN notified END AS DECISION_DT,
        ask AS REQUESTED_AMT,
        award AS AWARDED_AMT,
        round(award * [0.34, 0.33, 0.09, 0.2, 0.3, 0.1, 0.28][sponsor + 1] * (0.8 + 0.2 * u(i, 'idc')))::INT AS INDIRECT_COST_AMT,
        round(award * u(i, 'spent') ** 0.6, 2) AS EXPENDED_AMT,
        12 * (1 + below(5, u(i, 'term') ** 1.3)) AS DURATION_MOS,
        CASE WHEN u(i, 'match') < 0.18 THEN 'Y' ELSE 'N' END AS COST_SHARE_FLG,
        round(CASE WHEN outcome = 'Awarded' THEN 6 ELSE 3 END + 4 * u(i, 'score'), 1) AS REVIEW_SCORE
    FROM draws ORDER BY submitted, i
) TO 'proposals.csv';
