COPY (
    SELECT 'T' || (100 + n) AS tech_id,
        ['Aled Price', 'Bina Shah', 'Colm Reilly', 'Dara Mensah', 'Eva Lindqvist', 'Femi Ojo', 'Greta Hahn', 'Hiro Mori', 'Ines Prado', 'Jack Tolley', 'Kasia Wrona', 'Luc Perrin'][n + 1] AS tech_name,
        ['First Line', 'Desktop Support', 'Infrastructure', 'Applications'][n % 4 + 1] AS assignment_group
    FROM range(12) t(n)
) TO 'technicians.csv';

COPY (
    SELECT 'U' || (2000 + n) AS caller_id,
        pick(['Operations', 'Sales', 'Finance', 'Marketing', 'Legal', 'HR'], u(n, 'unit') ** 1.3) AS u_business_unit,
        pick(['London', 'Dublin', 'Austin', 'Singapore'], u(n, 'location') ** 1.4) AS location,
        u(n, 'vip') < 0.1 AS vip
    FROM range(260) t(n)
) TO 'callers.csv';

CREATE TABLE draws AS
SELECT i, TIMESTAMP '2024-01-01 07:00:00' + to_days(below(456, u(i, 'day'))) + to_minutes(below(720, u(i, 'time'))) AS opened,
    below(4, u(i, 'priority') ** 0.5) AS p, below(10, u(i, 'item') ** 1.3) AS item,
    1 + below(30 + 40 * p, u(i, 'hours') ** 2) AS hours, u(i, 'done') < 0.88 AS done
FROM range(2300) t(i);

COPY (
    SELECT 'INC00' || (10000 + row_number() OVER (ORDER BY opened, i)) AS number,
        opened AS opened_at,
        CASE WHEN done THEN opened + to_hours(hours) END AS resolved_at,
        CASE WHEN done THEN 'Closed' ELSE pick(['In Progress', 'On Hold', 'New'], u(i, 'state') ** 1.3) END AS state,
        ['1 - Critical', '2 - High', '3 - Moderate', '4 - Low'][p + 1] AS priority,
        ['Software', 'Network', 'Hardware', 'Access', 'Software', 'Hardware', 'Network', 'Software', 'Access', 'Hardware'][item + 1] AS category,
        ['Outlook', 'VPN', 'Laptop', 'Active Directory', 'SAP', 'Printer', 'Wi-Fi', 'Zoom', 'Okta', 'Monitor'][item + 1] AS cmdb_ci,
        pick(['Portal', 'Email', 'Phone', 'Chat', 'Walk-in'], u(i, 'contact') ** 1.5) AS contact_type,
        'U' || (2000 + below(260, u(i, 'caller') ** 1.3)) AS caller_id,
        'T' || (100 + below(12, u(i, 'tech') ** 1.25)) AS tech_id,
        hours <= [16, 40, 72, 120][p + 1] AS made_sla,
        below(5, u(i, 'reassign') ** 3) AS reassignment_count,
        below(3, u(i, 'reopen') ** 9) AS reopen_count,
        5 + below(240, u(i, 'worked') ** 2) AS time_worked_mins,
        CASE WHEN done AND u(i, 'survey') < 0.5 THEN 1 + below(5, u(i, 'score') ** 0.5) END AS u_survey_rating
    FROM draws ORDER BY opened, i
) TO 'incidents.csv';
