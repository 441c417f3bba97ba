CREATE TABLE draws AS
SELECT i, DATE '2023-01-01' + below(731, u(i, 'day') ** 0.9) AS reported,
    below(8, u(i, 'component') ** 1.3) AS part,
    below(4, u(i, 'severity') ** 0.6) AS level,
    reported + below(12 + 22 * level, u(i, 'fix') ** 1.8) AS finished,
    u(i, 'done') < 0.82 AND finished <= DATE '2024-12-31' AS done,
    pick(['Fixed', 'Duplicate', 'Cannot Reproduce', 'Won''t Fix'], u(i, 'resolution') ** 3.5) AS outcome
FROM range(2100) t(i);

COPY (
    SELECT 'BUG-' || (1000 + row_number() OVER (ORDER BY reported, i)) AS "Issue key",
        pick(['Crash', 'Timeout', 'Wrong value', 'Layout broken', 'Memory leak', 'Blank screen'], u(i, 'what')) || ' ' || pick(['on save', 'after upgrade', 'when offline', 'on first load', 'with large files'], u(i, 'when')) AS "Summary",
        ['Checkout', 'Search', 'Authentication', 'Notifications', 'Reporting', 'Sync', 'Settings', 'Public API'][part + 1] AS "Component",
        ['Falcon', 'Otter', 'Lynx', 'Heron'][part % 4 + 1] AS "Team",
        ['Blocker', 'Critical', 'Major', 'Minor'][level + 1] AS "Severity",
        CASE WHEN done THEN 'Closed' ELSE pick(['New', 'In Progress', 'In Review'], u(i, 'status') ** 1.5) END AS "Status",
        CASE WHEN done THEN outcome END AS "Resolution",
        pick(['Web', 'Android', 'iOS', 'Windows', 'macOS'], u(i, 'platform') ** 1.4) AS "Platform",
        pick(['QA', 'Production', 'Staging', 'Development'], u(i, 'environment') ** 1.4) AS "Found in",
        'v' || (year(reported) - 2019) || '.' || (quarter(reported) - 1) AS "Affects version",
        pick(['Tess Okoro', 'Milan Juric', 'Bea Santos', 'Arjun Rao', 'Cleo Marsh', 'Ivan Dorn', 'Yara Nasser', 'Sam Tolley', 'Nia Brandt'], u(i, 'reporter') ** 1.5) AS "Reporter",
        CASE WHEN "Status" <> 'New' OR u(i, 'assigned') < 0.4 THEN ['Ada Lindqvist', 'Bo Chen', 'Chidi Eze', 'Dana Kovac', 'Emre Aydin', 'Freya Holt', 'Goran Ilic', 'Hiro Mori',
            'Isla Reid', 'Joao Prado', 'Kira Novak', 'Leo Fontaine'][part % 4 + 1 + 4 * below(3, u(i, 'assignee') ** 1.3)] END AS "Assignee",
        reported AS "Created", CASE WHEN done THEN finished END AS "Resolved",
        round(1 + 14 * u(i, 'estimate') ** 2)::INT AS "Estimated hours",
        CASE WHEN done THEN round("Estimated hours" * (0.5 + 1.4 * u(i, 'logged')), 1) END AS "Logged hours",
        below(18, u(i, 'comments') ** 2.2) AS "Comments",
        below(900 - 200 * level, u(i, 'users') ** 4) AS "Users affected",
        (u(i, 'regression') < 0.14 + 0.015 * part)::INT AS "Regression",
        ("Status" <> 'New' AND u(i, 'reopened') < 0.11)::INT AS "Reopened"
    FROM draws ORDER BY reported, i
) TO 'issues.csv';
