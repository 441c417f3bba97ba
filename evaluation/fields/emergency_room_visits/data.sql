CREATE TABLE draws AS
SELECT i, TIMESTAMP '2024-01-01 00:00:00' + to_days(CASE WHEN i < 366 THEN i::INT ELSE below(366, u(i, 'day')) END) + to_minutes(below(1440, u(i, 'minute') ** 0.75)) AS arrived,
    pick([1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5], u(i, 'triage')) AS triage,
    below(1900, u(i, 'patient') ** 1.3) AS patient, below(3, u(i, 'site') ** 1.4) AS site,
    1 + below(triage * triage * (8 - site), u(i, 'wait') ** 1.4) AS wait,
    u(i, 'left') < 0.02 * (triage - 1) AS gone
FROM range(2700) t(i);

COPY (
    SELECT 'ED' || (310000 + row_number() OVER (ORDER BY arrived, i)) AS "visit id", 'M' || (70000 + patient) AS "patient id",
        ['St Brendan', 'Lakeside General', 'Mercy West'][site + 1] AS "hospital",
        arrived AS "arrival time", arrived + to_minutes(wait + CASE WHEN gone THEN 0 ELSE 30 + below(620 - 90 * triage, u(i, 'stay') ** 1.5) END) AS "departure time",
        below(94, u(patient, 'age')) AS "age", pick(['Female', 'Male'], u(patient, 'sex')) AS "sex",
        CASE WHEN u(i, 'mode') < 0.75 - 0.14 * triage THEN 'Ambulance' ELSE pick(['Walk-in', 'Private Vehicle', 'Police'], u(i, 'how') ** 2.2) END AS "arrival mode",
        triage AS "triage level",
        pick(['Abdominal Pain', 'Chest Pain', 'Shortness of Breath', 'Fall', 'Fever', 'Laceration', 'Headache', 'Back Pain', 'Allergic Reaction', 'Overdose'], u(i, 'complaint') ** 1.35) AS "chief complaint",
        CASE WHEN NOT gone THEN 'Dr. ' || ['Abara', 'Bishop', 'Cortez', 'Dhillon', 'Engel', 'Fujita', 'Gallo', 'Hassan', 'Irwin', 'Joshi', 'Keane', 'Laurent'][1 + site + 3 * below(4, u(i, 'doctor') ** 1.2)] END AS "attending physician",
        CASE WHEN NOT gone THEN wait END AS "wait minutes",
        CASE WHEN gone THEN 'Left Without Being Seen' WHEN u(i, 'admit') < 0.68 - 0.13 * triage THEN 'Admitted' WHEN u(i, 'transfer') < 0.05 THEN 'Transferred' ELSE 'Discharged' END AS "disposition",
        CASE WHEN "age" >= 65 AND u(patient, 'payer') < 0.85 THEN 'Medicare' ELSE pick(['Commercial', 'Medicaid', 'Self-Pay'], u(patient, 'plan') ** 1.6) END AS "payer",
        CASE WHEN gone THEN 0 ELSE below(10 - triage, u(i, 'labs')) END AS "lab tests",
        CASE WHEN NOT gone AND u(i, 'imaging') < 0.7 - 0.09 * triage THEN 'Yes' ELSE 'No' END AS "imaging ordered",
        (u(i, 'return') < 0.07)::INT AS "returned within 72h",
        CASE WHEN gone THEN 0 ELSE round(250 + (6 - triage) * 1500 * u(i, 'charges') ** 1.5, 2) END AS "total charges",
        CASE WHEN NOT gone AND u(i, 'survey') < 0.4 THEN 1 + below(10, u(i, 'score') ** (0.4 + wait / 200)) END AS "satisfaction score"
    FROM draws ORDER BY arrived, i
) TO 'visits.csv';
