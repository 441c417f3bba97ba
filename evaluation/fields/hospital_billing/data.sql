CREATE TABLE payers AS
SELECT 11 + p AS PAYER_ID,
    ['Medicare', 'Medicaid', 'Evergreen Health', 'Keystone Mutual', 'Harbor Care', 'Summit Choice', 'Tricare', 'Union Shield'][p + 1] AS PAYER_NAME,
    CASE WHEN p IN (0, 1, 6) THEN 'Government' WHEN p IN (4, 5) THEN 'Managed Care' ELSE 'Commercial' END AS PAYER_TYPE
FROM range(8) t(p);

CREATE TABLE heads AS
SELECT i, DATE '2024-01-01' + below(547, u(i, 'day')) AS served,
    below(8, u(i, 'payer') ** 1.5) AS p,
    below(620, u(i, 'patient') ** 1.2) AS patient,
    pick(['Outpatient', 'Outpatient', 'Emergency', 'Inpatient'], u(i, 'class')) AS class,
    below(12, u(i, 'physician') ** 1.2) AS doc,
    served + 1 + below(12 + doc, u(i, 'lag') ** 1.5) AS submitted,
    CASE WHEN u(i, 'denied') < 0.09 + 0.018 * p THEN 'Denied' WHEN u(i, 'pending') < 0.13 THEN 'Pending' ELSE 'Paid' END AS status
FROM range(1200) t(i);

CREATE TABLE lines AS
SELECT i, n, i * 10 + n AS k, below(12, u(k, 'item') ** 1.3) + 1 AS item,
    CASE WHEN item IN (1, 4, 7, 9) THEN 1 + below(4, u(k, 'quantity')) ELSE 1 END AS quantity,
    round(quantity * [85, 310, 140, 190, 1650, 2400, 420, 5200, 160, 980, 760, 1300][item] * (0.8 + 0.5 * u(k, 'price')), 2) AS amount
FROM heads, range(1, 5) t(n)
WHERE n <= CASE class WHEN 'Inpatient' THEN 3 + below(2, u(i, 'lines')) ELSE 1 + below(3, u(i, 'lines')) END;

COPY (FROM payers ORDER BY PAYER_ID) TO 'payers.csv';
COPY (
    SELECT 'CLM' || (30000 + i) AS CLAIM_ID, 'P' || (7000 + patient) AS PATIENT_ID,
        18 + below(74, u(patient, 'age') ** 0.8) AS PATIENT_AGE,
        11 + p AS PAYER_ID,
        pick(['St. Brendan', 'Lakeview General', 'Mercy North'], u(i, 'facility') ** 1.3) AS FACILITY,
        ['Cardiology', 'Orthopedics', 'General Medicine', 'Oncology', 'Neurology', 'Urology'][doc % 6 + 1] AS SPECIALTY,
        'Dr. ' || ['Anand', 'Brandt', 'Cho', 'Delacroix', 'Eze', 'Farrow', 'Gutierrez', 'Halloran', 'Iqbal', 'Jansen', 'Kowal', 'Lindqvist'][doc + 1] AS ATTENDING_PHYSICIAN,
        class AS PATIENT_CLASS,
        served AS SERVICE_DATE, submitted AS SUBMITTED_DATE,
        CASE WHEN status = 'Paid' THEN submitted + 9 + below(40 + 6 * p, u(i, 'paid') ** 1.3) END AS PAID_DATE,
        status AS CLAIM_STATUS,
        CASE WHEN status = 'Denied' THEN pick(['No Prior Authorization', 'Coding Error', 'Not Medically Necessary', 'Coverage Lapsed', 'Duplicate Claim'], u(i, 'reason') ** 1.4) END AS DENIAL_REASON,
        round(total, 2) AS BILLED_AMOUNT,
        CASE WHEN status = 'Paid' THEN round(total * (CASE WHEN p IN (0, 1, 6) THEN 0.3 ELSE 0.48 END + 0.2 * u(i, 'share')), 2) ELSE 0 END AS PAID_AMOUNT,
        CASE WHEN status = 'Paid' THEN round(total * 0.15 * u(i, 'owed'), 2) ELSE 0 END AS PATIENT_BALANCE,
        (u(i, 'again') < 0.13)::INT AS RESUBMITTED
    FROM heads JOIN (SELECT i, sum(amount) AS total FROM lines GROUP BY i) USING (i) ORDER BY i
) TO 'claims.csv';
COPY (
    SELECT 'CLM' || (30000 + i) AS CLAIM_ID, n AS LINE_NO, 4100 + 13 * item AS CHARGE_CODE,
        ['Blood Count', 'Chest X-Ray', 'Metabolic Panel', 'IV Antibiotic', 'CT Scan', 'MRI Scan', 'Infusion Drug', 'Operating Room Time',
            'Physical Therapy Session', 'Anesthesia', 'Ultrasound', 'Recovery Room'][item] AS CHARGE_DESCRIPTION,
        ['Laboratory', 'Radiology', 'Laboratory', 'Pharmacy', 'Radiology', 'Radiology', 'Pharmacy', 'Surgery', 'Therapy', 'Surgery', 'Radiology', 'Surgery'][item] AS CHARGE_CATEGORY,
        quantity AS QUANTITY, amount AS LINE_AMOUNT
    FROM lines ORDER BY i, n
) TO 'claim_lines.csv';
