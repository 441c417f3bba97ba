CREATE TABLE draws AS
SELECT e, d, e * 200 + d AS i,
    DATE '2025-01-01' + d::INT AS worked_on,
    1 + below(5, u(e, 'role') ** 1.4) AS job,
    1 + below(3, (0.5 * u(e, 'pattern') + 0.5 * u(i, 'pattern')) ** 1.2) AS slot,
    pick(['Full time', 'Part time', 'Casual', 'Agency'], u(e, 'contract') ** 1.5) AS terms,
    CASE WHEN u(i, 'absent') < 0.03 + 0.11 * u(e, 'health') THEN pick(['Sick', 'Sick', 'Family emergency', 'No show', 'Bereavement'], u(i, 'why') ** 1.2) END AS away,
    pick([8, 8, 7.5, 6, 10], u(i, 'length')) AS planned,
    CASE WHEN away IS NULL AND u(i, 'extra') < 0.12 + 0.2 * u(e, 'keen') THEN 0.25 * (1 + below(14, u(i, 'over'))) ELSE 0 END AS extra
FROM range(60) a(e), range(181) b(d) WHERE u(e * 200 + d, 'on') < 0.17 + 0.3 * u(e, 'load');

COPY (
    SELECT 'SH' || (50000 + row_number() OVER (ORDER BY d, slot, e)) AS "Shift ref",
        worked_on AS "Shift date",
        worked_on - 3 - below(26, u(d // 7 * 4 + e % 4, 'publish')) AS "Roster published on",
        'PP' || lpad((1 + d // 14)::VARCHAR, 2, '0') AS "Pay run",
        'E' || (2100 + e * 3) AS "Emp #",
        ['Adams', 'Banda', 'Costa', 'Doyle', 'Eze', 'Fraser', 'Gill', 'Huang', 'Ivanov', 'Joshi', 'Keane', 'Lopez'][e % 12 + 1] || ', '
            || ['Mia', 'Noah', 'Priya', 'Ravi', 'Tess'][e % 5 + 1] AS "Employee name",
        ['Care assistant', 'Registered nurse', 'Housekeeper', 'Cook', 'Receptionist'][job] AS "Position",
        ['Care', 'Nursing', 'Facilities', 'Catering', 'Admin'][job] AS "Dept.",
        ['Rosewood House', 'Banksia Lodge', 'Seaview Court', 'Hillcrest Manor'][e % 4 + 1] AS "Work location",
        ['Karen Voight', 'Sunil Rao', 'Marie Aubert', 'Doug Fenn', 'Lucy Tran', 'Pete Salas', 'Anna Wirth', 'Joel Amadi'][e % 8 + 1] AS "Reports to",
        terms AS "Employment type",
        DATE '2015-02-01' + below(3500, u(e, 'hired') ** 0.6) AS "Hired on",
        ['Morning', 'Afternoon', 'Night'][slot] AS "Shift type",
        ['06:00', '14:00', '22:00'][slot] AS "Sched. start",
        planned AS "Sched. hrs",
        CASE WHEN away IS NULL THEN planned + extra ELSE 0 END AS "Actual hrs",
        extra AS "OT hrs",
        CASE WHEN away IS NULL THEN pick([30, 30, 45, 20], u(i, 'break')) END AS "Break (mins)",
        CASE WHEN away IS NULL THEN CASE WHEN u(i, 'late') < 0.06 + 0.25 * u(e, 'tardy') THEN 1 + below(40, u(i, 'mins') ** 2) ELSE 0 END END AS "Late by (mins)",
        CASE WHEN away IS NULL THEN 'N' ELSE 'Y' END AS "Absent?",
        away AS "Absence reason",
        CASE WHEN u(i, 'swap') < 0.07 + slot * 0.02 THEN 'Y' ELSE 'N' END AS "Swapped?",
        CASE WHEN u(i, 'approved') < 0.93 THEN 'Y' ELSE 'N' END AS "Timesheet approved?",
        round(([29, 44, 26, 30, 27][job] + 5 * u(e, 'rate')) * CASE terms WHEN 'Agency' THEN 1.45 WHEN 'Casual' THEN 1.25 ELSE 1 END, 2) AS "Base rate $/hr",
        round("Base rate $/hr" * ("Actual hrs" + extra * 0.5) * [1, 1.1, 1.2][slot], 2) AS "Gross pay $",
        CASE WHEN away IS NULL THEN pick(['Kiosk', 'Mobile', 'Manual'], u(i, 'device') ** 2) END AS "Clock-in method",
        CASE WHEN u(i, 'note') < 0.04 THEN pick(['see email', 'edited by payroll', 'buddy shift'], u(i, 'text')) END AS "Notes"
    FROM draws ORDER BY d, slot, e
) TO 'roster.csv';
