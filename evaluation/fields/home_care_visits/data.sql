CREATE TABLE clients AS
SELECT 300 + i AS client_id,
    ['Agnes', 'Bernard', 'Cyril', 'Doris', 'Edith', 'Frank', 'Gladys', 'Harold', 'Irene', 'Joyce', 'Ken', 'Mavis', 'Norman', 'Olive'][i % 14 + 1]
        || ' ' || ['Ashworth', 'Bhatt', 'Crowe', 'Dimmock', 'Ellery', 'Fairley'][i // 14 + 1] AS client_name,
    62 + below(36, u(i, 'age')) AS age,
    pick(['Ashby', 'Belford', 'Cranleigh', 'Denholm', 'Eastwick'], u(i, 'town')) AS town,
    pick(['Dementia', 'Frailty', 'Stroke', 'Diabetes', 'Arthritis', 'Heart Failure'], u(i, 'condition') ** 1.3) AS primary_condition,
    pick(['Local Authority', 'Private', 'NHS'], u(i, 'funding') ** 1.4) AS funding_source,
    CASE WHEN u(i, 'alone') < 0.55 THEN 'Yes' ELSE 'No' END AS lives_alone
FROM range(84) t(i);

CREATE TABLE carers AS
SELECT 10 + i AS carer_id,
    ['Abi Lawal', 'Bryony Kerr', 'Chidi Eze', 'Dana Popescu', 'Ella Marsh', 'Farah Noor', 'Gemma Tate', 'Hollie Dunn', 'Isaac Mensah', 'Jade Rourke', 'Kasia Bielak', 'Leon Pryce',
        'Mina Thapa', 'Nora Keane', 'Owen Platt', 'Priya Nair', 'Rosa Lima', 'Sam Hewitt'][i + 1] AS carer_name,
    ['North', 'Central', 'South'][i % 3 + 1] AS team,
    pick(['Full Time', 'Part Time', 'Zero Hours', 'Agency'], u(i, 'contract')) AS contract_type,
    round(11.5 + 3.5 * u(i, 'pay'), 2) AS hourly_pay
FROM range(18) t(i);

CREATE TABLE draws AS
SELECT i,
    below(84, u(i, 'client') ** 1.25) AS client,
    (client + below(3 + client % 9, u(i, 'carer') ** 1.6)) % 18 AS carer,
    TIMESTAMP '2025-01-01 07:00:00' + to_days(below(181, u(i, 'day'))) + to_minutes(15 * below(56, u(i, 'slot') ** 1.4)) AS booked,
    pick([30, 30, 45, 60, 90], u(i, 'length')) AS planned,
    CASE WHEN u(i, 'status') < 0.87 THEN 'Completed' WHEN u(i, 'status') < 0.95 THEN 'Cancelled' ELSE 'Missed' END AS outcome,
    outcome = 'Completed' AS done
FROM range(2700) t(i);

COPY (
    SELECT 'V' || (60000 + row_number() OVER (ORDER BY booked, i)) AS visit_id,
        300 + client AS client_id,
        10 + carer AS carer_id,
        pick(['Personal Care', 'Medication', 'Meal Preparation', 'Companionship', 'Domestic Help', 'Respite'], u(i, 'type') ** 1.5) AS visit_type,
        booked AS scheduled_start,
        CASE WHEN done THEN booked + to_minutes(below(25 + carer, u(i, 'late') ** 2.2)) END AS actual_start,
        planned AS planned_minutes,
        CASE WHEN done THEN round(planned * (0.75 + 0.5 * u(i, 'stay')))::INT END AS actual_minutes,
        outcome AS visit_status,
        CASE WHEN outcome = 'Cancelled' THEN pick(['In Hospital', 'Family Visiting', 'Client Declined', 'No Cover'], u(i, 'why') ** 1.3) END AS cancellation_reason,
        CASE WHEN done THEN round(0.5 + 11 * u(i, 'miles') ** 1.8, 1) END AS travel_miles,
        CASE WHEN done THEN round(planned / 60 * (25 + 8 * u(client, 'rate')), 2) ELSE 0 END AS charge_amount,
        (done AND u(i, 'concern') < 0.08)::INT AS concern_raised
    FROM draws ORDER BY booked, i
) TO 'visits.csv';
COPY clients TO 'clients.csv';
COPY carers TO 'carers.csv';
