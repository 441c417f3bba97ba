CREATE TABLE draws AS
SELECT e * 4 + w AS i, e, w,
    below(14, u(e, 'team') ** 1.2) AS team,
    [DATE '2023-04-10', DATE '2023-10-09', DATE '2024-04-08', DATE '2024-10-07'][w + 1] AS invited,
    0.55 * u(e, 'mood') + 0.2 * u(team, 'climate') + 0.02 * w AS mood
FROM range(760) a(e), range(4) b(w)
WHERE u(e * 4 + w, 'took part') < 0.68 + 0.04 * w;

COPY (
    SELECT 'R' || (10000 + row_number() OVER (ORDER BY w, e)) AS "response id",
        'E' || (4000 + e) AS "employee id",
        ['Spring 2023', 'Autumn 2023', 'Spring 2024', 'Autumn 2024'][w + 1] AS "survey wave",
        invited AS "invited on",
        invited + below(14 + team % 7, u(i, 'delay') ** 2) AS "submitted on",
        ['Operations', 'Sales', 'Engineering', 'Customer Service', 'Finance', 'Marketing', 'Human Resources'][team // 2 + 1] AS "department",
        ['Ada Brennan', 'Bilal Shah', 'Cleo Varga', 'Dan Whitford', 'Elsa Nyberg', 'Femi Adler', 'Gus Romano', 'Hana Kubo', 'Ivan Roche', 'Jade Mercer', 'Kofi Mensah',
            'Lena Fuchs', 'Milo Grant', 'Nora Quist'][team + 1] AS "line manager",
        pick(['Manchester', 'Dublin', 'Krakow', 'Toronto', 'Singapore'], u(e, 'office') ** 1.5) AS "office",
        pick(['Junior', 'Mid', 'Senior', 'Lead'], u(e, 'level') ** 1.4) AS "job level",
        pick(['Hybrid', 'On-site', 'Remote'], u(e, 'pattern') ** 1.3) AS "work arrangement",
        CASE WHEN u(e, 'contract') < 0.17 THEN 'Part-time' ELSE 'Full-time' END AS "contract type",
        round(0.1 + 14 * u(e, 'service') ** 2.2 + w / 2, 1) AS "years of service",
        round(25 + 55 * mood + 28 * u(i, 'engagement'))::INT AS "engagement score",
        least(10, 3 + below(9, 0.8 * mood + 0.5 * u(i, 'recommend'))) AS "likelihood to recommend",
        least(5, 1 + below(5, 0.7 * mood + 0.65 * u(i, 'manager'))) AS "manager support rating",
        CASE WHEN u(i, 'skip') > 0.05 THEN least(5, 1 + below(5, 0.4 * mood + 0.7 * u(i, 'pay'))) END AS "pay satisfaction rating",
        least(5, 1 + below(5, 0.5 * mood + 0.75 * u(i, 'balance'))) AS "work life balance rating",
        least(5, 1 + below(5, 0.6 * mood + 0.6 * u(i, 'growth'))) AS "career growth rating",
        CASE WHEN u(i, 'leave') < 0.42 - 0.5 * mood THEN 'Yes' ELSE 'No' END AS "considering leaving",
        CASE WHEN u(i, 'comment') < 0.58 THEN pick(['Workload', 'Pay', 'Leadership', 'Tools', 'Recognition', 'Flexibility'], u(i, 'theme') ** 1.4) END AS "comment theme"
    FROM draws ORDER BY w, e
) TO 'responses.csv';
