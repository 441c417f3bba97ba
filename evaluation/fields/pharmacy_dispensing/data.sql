-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE base AS
SELECT i, n(i, 'patient', 1, 820) AS patient, 1 + floor(pow(u(i, 'drug'), 1.4) * 14)::INT AS d,
  ['Atorvastatin', 'Lisinopril', 'Metformin', 'Amoxicillin', 'Sertraline', 'Amlodipine', 'Albuterol', 'Oxycodone', 'Escitalopram', 'Azithromycin', 'Insulin Glargine', 'Tramadol', 'Fluticasone', 'Apixaban'][d] AS drug,
  ['Cardiovascular', 'Cardiovascular', 'Diabetes', 'Antibiotic', 'Antidepressant', 'Cardiovascular', 'Respiratory', 'Analgesic', 'Antidepressant', 'Antibiotic', 'Diabetes', 'Analgesic', 'Respiratory', 'Cardiovascular'][d] AS class,
  class IN ('Antibiotic', 'Analgesic') AS acute, d NOT IN (11, 14) AND u(i, 'generic') < 0.92 AS generic,
  CASE WHEN acute THEN pick(i, 'days', [7, 5, 10]) ELSE pick(i, 'days', [30, 90, 60]) END AS days,
  days * n(i, 'dose', 1, 2) AS qty, DATE '2024-01-01' + n(i, 'day', 0, 365) AS filled,
  round(2 + qty * (0.1 + 0.3 * u(d, 'unit')) * CASE WHEN generic THEN 1 ELSE 11 END, 2) AS cost,
  round(cost * (0.85 + 0.55 * u(i, 'margin')) + 3, 2) AS price,
  pick(patient, 'plan', ['Commercial', 'Medicare Part D', 'Medicaid', 'Cash']) AS plan,
  CASE plan WHEN 'Cash' THEN price WHEN 'Medicaid' THEN 1 ELSE least(price, pick(i, 'copay', [5, 10, 25])) END AS copay
FROM range(1, 3901) t(i);

COPY (
  SELECT 6200000 + i AS "Fill ID", 'PT' || (10000 + patient) AS "Patient ID",
    filled - n(i, 'written', 0, CASE WHEN acute THEN 2 ELSE 40 END) AS "Date Written", filled AS "Date Filled",
    CASE WHEN u(i, 'collected') > 0.06 THEN filled + floor(pow(u(i, 'pickup'), 2) * 8)::INT END AS "Date Picked Up",
    pick(patient, 'store', ['High Street', 'Greenacre', 'Medical Plaza', 'Southgate', 'Willow Cross']) AS "Store",
    pick(i, 'rph', ['L. Abernell', 'M. Voss', 'N. Tarrant', 'P. Quenby', 'R. Sandry', 'S. Whitlow']) AS "Verifying RPh",
    pick(i, 'prescriber', ['Dr Maybrick', 'Dr Norrell', 'Dr Oakhurst', 'Dr Pellam', 'Dr Rooke', 'Dr Selwyn', 'Dr Thackray', 'Dr Underhay', 'Dr Varley', 'Dr Wexcombe']) AS "Prescriber",
    drug AS "Drug Name", class AS "Therapeutic Class", CASE WHEN generic THEN 'Generic' ELSE 'Brand' END AS "Brand/Generic",
    CASE WHEN class = 'Analgesic' THEN 'Y' ELSE 'N' END AS "Controlled?", pick(i, 'origin', ['Electronic', 'Electronic', 'Paper', 'Fax', 'Transfer']) AS "Rx Origin",
    CASE WHEN acute THEN 0 ELSE pick(i, 'refill', [0, 1, 2, 3, 4, 5]) END AS "Refill #", qty AS "Qty Dispensed", days AS "Days Supply",
    plan AS "Plan Type", CASE WHEN plan <> 'Cash' AND u(i, 'pa') < (CASE WHEN generic THEN 0.03 ELSE 0.35 END) THEN 'Y' ELSE 'N' END AS "Prior Auth?",
    cost AS "Acq Cost ($)", round(price - copay, 2) AS "Ins Paid ($)", copay AS "Patient Paid ($)"
  FROM base ORDER BY filled, i
) TO 'fills.csv';
