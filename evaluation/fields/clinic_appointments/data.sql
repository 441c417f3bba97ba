-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE providers AS
SELECT 200 + i AS provider_id,
  ['Dr Ashgrove', 'Dr Bellamy', 'Dr Corvin', 'Dr Delacourt', 'Dr Eskell', 'Dr Farrowby', 'Dr Galvane', 'Dr Hollin', 'Dr Iverne', 'Dr Jessop', 'Dr Kestrel', 'Dr Lorrimer'][i] AS provider_name,
  ['Family Medicine', 'Dermatology', 'Cardiology', 'Orthopedics', 'Endocrinology'][1 + i % 5] AS specialty,
  DATE '2012-01-01' + n(i, 'hired', 0, 3900) AS hire_date, i % 4 = 0 AS is_locum
FROM range(1, 13) t(i);

CREATE TABLE patients AS
SELECT 'P' || (50000 + i) AS patient_id, n(i, 'age', 18, 89) AS age, pick(i, 'sex', ['Female', 'Male']) AS sex,
  CASE WHEN age >= 65 AND u(i, 'senior') < 0.85 THEN 'Medicare' ELSE pick(i, 'payer', ['Commercial', 'Medicaid', 'Self-Pay']) END AS payer_class,
  CASE WHEN u(i, 'nolang') > 0.05 THEN pick(i, 'lang', ['English', 'English', 'Spanish', 'Vietnamese', 'Polish']) END AS preferred_language,
  DATE '2016-01-01' + n(i, 'reg', 0, 2800) AS registered_on, u(i, 'portal') < 0.62 AS portal_enrolled
FROM range(1, 901) t(i);

CREATE TABLE base AS
SELECT i, DATE '2024-01-01' + 7 * n(i, 'week', 0, 51) + pick(i, 'dow', [0, 1, 3, 2, 4]) AS seen,
  seen::TIMESTAMP + to_minutes(15 * n(i, 'slot', 32, 67)) AS starts, u(i, 'remind') < 0.72 AS reminded,
  CASE WHEN u(i, 'miss') < (CASE WHEN reminded THEN 0.07 ELSE 0.18 END) THEN 'No Show' WHEN u(i, 'cancel') < 0.11 THEN 'Cancelled' ELSE 'Completed' END AS status,
  pick(i, 'type', ['Follow-Up', 'New Patient', 'Annual Physical', 'Telehealth', 'Procedure']) AS kind,
  CASE kind WHEN 'Procedure' THEN 60 WHEN 'New Patient' THEN 45 WHEN 'Annual Physical' THEN 30 ELSE 15 END AS slot,
  CASE WHEN status = 'Completed' THEN round(70 + slot * (3 + 4 * u(i, 'fee')), 2) END AS billed
FROM range(1, 3601) t(i);

COPY (
  SELECT 700000 + i AS appt_id, 'P' || (50001 + floor(pow(u(i, 'patient'), 1.3) * 900)::INT) AS patient_id,
    201 + floor(pow(u(i, 'provider'), 1.25) * 12)::INT AS provider_id,
    pick(i, 'site', ['Maple Street', 'Harborview', 'Northfield', 'Cedar Park']) AS clinic_site,
    seen - n(i, 'lead', 0, 20 + slot) AS booked_on, starts AS appt_start, kind AS visit_type,
    pick(i, 'channel', ['Phone', 'Online', 'Front Desk']) AS booking_channel, status AS appt_status,
    CASE WHEN status = 'Cancelled' THEN pick(i, 'why', ['Schedule Conflict', 'Illness', 'Transport', 'Provider Unavailable', 'Cost']) END AS cancel_reason,
    reminded AS reminder_sent, slot AS scheduled_mins,
    CASE WHEN status = 'Completed' THEN slot + n(i, 'over', -7, 12) END AS actual_mins,
    CASE WHEN status = 'Completed' THEN floor(pow(u(i, 'wait'), 2) * (3.5 * hour(starts)))::INT END AS wait_mins,
    billed AS billed_amt, round(billed * (0.5 + 0.5 * u(i, 'paid')), 2) AS paid_amt
  FROM base ORDER BY starts, i
) TO 'appointments.csv';
COPY providers TO 'providers.csv';
COPY patients TO 'patients.csv';
