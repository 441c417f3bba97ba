-- Inpatient stays that began in 2023 and 2024 at three hospitals. A patient may have several.
-- All values are invented.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i) % 1000000) / 1000000.0;
CREATE MACRO whole(i, salt, low, high) AS low + floor(u(i, salt) * (high - low + 1))::INT;
-- Earlier choices are the more common ones.
CREATE OR REPLACE MACRO pick(i, salt, choices) AS choices[1 + floor(pow(u(i, salt), 1.4) * len(choices))::INT];

COPY (
    WITH base AS (
        SELECT i,
            whole(i, 'patient', 1, 1500) AS p,
            DATE '2023-01-01' + floor((i - 1 + u(i, 'day')) * 731 / 2200)::INT AS admitted,
            pick(i, 'specialty', [1, 2, 3, 4, 5, 6]) AS s,
            u(i, 'icu') < 0.14 AS icu,
            1 + floor(pow(u(i, 'stay'), 2) * (7 + s))::INT + icu::INT * whole(i, 'icu days', 1, 7) AS stay,
            pick(i, 'type', ['Emergency', 'Elective', 'Urgent']) AS kind,
            round(2400 + stay * (1300 + u(i, 'charge') * 1900) + icu::INT * 9000, 2) AS charges,
            pick(p, 'payer', ['Medicare', 'Commercial', 'Medicaid', 'Self-pay']) AS payer,
            CASE WHEN u(i, 'outcome') < 0.04 THEN 'Transferred'
                ELSE pick(i, 'to', ['Home', 'Home', 'Home Health', 'Skilled Nursing', 'Rehab']) END AS outcome
        FROM range(1, 2201) r(i)
    )
    SELECT
        'E' || (500000 + i) AS "Encounter ID",
        'M' || (2000000 + p * 37) AS "Patient MRN",
        whole(p, 'age', 18, 94) AS "Age (years)",
        CASE WHEN u(p, 'sex') < 0.52 THEN 'F' ELSE 'M' END AS "Sex",
        pick(i, 'site', ['Riverside General', 'St. Brendan', 'Oak Hill']) AS "Facility",
        ['General Medicine', 'Cardiology', 'Orthopedics', 'Pulmonology', 'Neurology', 'Oncology'][s] AS "Department",
        pick(i, 'diagnosis', [['Sepsis', 'Diabetes', 'Kidney Injury'], ['Heart Failure', 'Arrhythmia', 'Heart Attack'],
            ['Hip Fracture', 'Osteoarthritis'], ['Pneumonia', 'COPD', 'Asthma'], ['Stroke', 'Seizure'],
            ['Lymphoma', 'Lung Cancer']][s]) AS "Primary Diagnosis",
        'Dr. ' || ['Okafor', 'Lindqvist', 'Mehta', 'Carver', 'Nakamura', 'Ruiz', 'Abbott', 'Haddad', 'Novak', 'Chen',
            'Sutton', 'Mbeki'][(s - 1) * 2 + pick(i, 'doctor', [1, 2])] AS "Attending Physician",
        kind AS "Admission Type",
        admitted AS "Admit Date",
        admitted + stay AS "Discharge Date",
        stay AS "Length of Stay (days)",
        CASE WHEN kind = 'Emergency' THEN 12 + floor(pow(u(i, 'wait'), 1.8) * 400)::INT END AS "ED Wait (min)",
        CASE WHEN icu THEN 'Yes' ELSE 'No' END AS "ICU Stay",
        payer AS "Payer",
        charges AS "Total Charges ($)",
        round(charges * (u(i, 'paid') * 0.2
            + CASE payer WHEN 'Commercial' THEN 0.58 WHEN 'Medicare' THEN 0.36 ELSE 0.2 END), 2) AS "Amount Reimbursed ($)",
        outcome AS "Discharge Disposition",
        (u(i, 'readmit') < 0.09 + 0.07 * (s IN (2, 4))::INT + 0.06 * icu::INT)::INT AS "Readmitted Within 30 Days"
    FROM base ORDER BY i
) TO 'admissions.csv';
