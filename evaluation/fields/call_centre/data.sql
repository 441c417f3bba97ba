CREATE TABLE draws AS
SELECT i,
    TIMESTAMP '2024-01-01 08:00:00' + to_days(below(366, u(i, 'day'))) + to_seconds(below(21600, u(i, 'a')) + below(21600, u(i, 'b'))) AS started,
    pick(['Billing', 'Tech Support', 'Sales', 'Retention', 'Complaints'], u(i, 'queue') ** 1.4) AS queue,
    below(16, u(i, 'agent') ** 1.2) AS agent,
    3 + below(420, u(i, 'wait') ** 2.5) AS wait,
    u(i, 'abandon') >= 0.05 + wait / 1800 AS answered,
    pick(['Resolved', 'Resolved', 'Resolved', 'Callback Booked', 'Escalated', 'Voucher Issued'], u(i, 'outcome')) AS outcome,
    below(900, u(i, 'customer') ** 1.3) AS customer
FROM range(2800) t(i);

COPY (
    SELECT 'C' || (700000 + row_number() OVER (ORDER BY started, i)) AS call_id,
        started AS call_start,
        CASE WHEN u(i, 'known') > 0.06 THEN 'CU' || (10000 + customer) END AS customer_id,
        pick(['Residential', 'Small Business', 'Enterprise'], u(customer, 'segment') ** 2) AS customer_segment,
        queue AS queue_name,
        pick(['English', 'Spanish', 'French'], u(customer, 'language') ** 2.5) AS language,
        CASE WHEN answered THEN ['Amara Obi', 'Ben Kessler', 'Carla Duarte', 'Dev Malhotra', 'Elin Voss', 'Farid Haddad', 'Gina Moretti', 'Hugo Lindt',
            'Imani Cole', 'Jonas Petrik', 'Keiko Arai', 'Liam Dunphy', 'Marta Sobol', 'Noel Baptiste', 'Orla Finch', 'Pavel Ruzic'][agent + 1] END AS agent_name,
        CASE WHEN answered THEN ['R. Whitlock', 'S. Adeyemi', 'T. Nakamura', 'V. Castillo'][agent % 4 + 1] END AS team_leader,
        ['Leeds', 'Manila', 'Lisbon', 'Manila'][agent % 4 + 1] AS site,
        wait AS wait_time_sec,
        CASE WHEN answered THEN 45 + below(800 + 25 * agent, u(i, 'talk') ** 1.6) END AS talk_time_sec,
        CASE WHEN answered THEN greatest(0, below(330, u(i, 'hold')) - 150) END AS hold_time_sec,
        CASE WHEN answered THEN 10 + below(140, u(i, 'wrap')) END AS wrap_time_sec,
        (NOT answered)::INT AS abandoned,
        (answered AND u(i, 'transfer') < 0.16)::INT AS transferred,
        CASE WHEN answered THEN outcome END AS disposition,
        CASE WHEN answered THEN (outcome = 'Resolved' AND u(i, 'first') < 0.88)::INT END AS resolved_first_contact,
        CASE WHEN answered AND u(i, 'survey') < 0.45 THEN 1 + below(5, u(i, 'score') ** 0.55) END AS survey_score
    FROM draws ORDER BY started, i
) TO 'calls.csv';
