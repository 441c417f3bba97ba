CREATE TABLE jobs AS
FROM (VALUES
    (0, 'Police', 'Police Officer', 74000, 0.3, 'Police Association'),
    (1, 'Fire', 'Firefighter', 71000, 0.38, 'Firefighters Local 88'),
    (2, 'Public Works', 'Maintenance Worker', 48000, 0.2, 'Trades Council'),
    (3, 'Transit', 'Bus Operator', 55000, 0.28, 'Transit Workers'),
    (4, 'Public Health', 'Registered Nurse', 88000, 0.1, 'Municipal Employees'),
    (5, 'Police', 'Sergeant', 98000, 0.25, 'Police Association'),
    (6, 'Parks & Recreation', 'Groundskeeper', 42000, 0.08, 'Trades Council'),
    (7, 'Library', 'Librarian', 59000, 0, 'Municipal Employees'),
    (8, 'Fire', 'Paramedic', 68000, 0.3, 'Firefighters Local 88'),
    (9, 'Public Works', 'Civil Engineer', 97000, 0, NULL),
    (10, 'Finance', 'Accountant', 76000, 0, NULL),
    (11, 'Transit', 'Mechanic', 63000, 0.22, 'Transit Workers'),
    (12, 'Police', 'Dispatcher', 52000, 0.18, 'Municipal Employees'),
    (13, 'Public Health', 'Health Inspector', 66000, 0.04, 'Municipal Employees'),
    (14, 'Finance', 'Clerk', 41000, 0.03, 'Municipal Employees'),
    (15, 'Library', 'Clerk', 39000, 0.02, 'Municipal Employees')
) t(job, department, title, salary, overtime, union_name);

CREATE TABLE staff AS
SELECT e, jobs.*,
    pick(['Ada', 'Boris', 'Celia', 'Dmitri', 'Esme', 'Felix', 'Greta', 'Hamid', 'Ines', 'Jamal', 'Kira', 'Lucas', 'Mina', 'Nestor', 'Opal',
        'Pedro', 'Quinn', 'Rosa', 'Simon', 'Tara', 'Umar', 'Vera', 'Wade', 'Yara', 'Zeke'], (e % 25 + 0.5) / 25) || ' ' ||
    ['Abbott', 'Barros', 'Chen', 'Dalton', 'Eze', 'Farrow', 'Gupta', 'Holm', 'Ibarra', 'Jansen', 'Kovac', 'Lund', 'Mbeki', 'Novak', 'Ortiz',
        'Pryce', 'Quist', 'Rahman', 'Stroud', 'Tanaka', 'Ulrich', 'Vance', 'Wolfe', 'Young', 'Zamora', 'Ames', 'Boyle', 'Crane', 'Drake'][e % 29 + 1] AS name,
    DATE '1998-01-05' + below(9700, u(e, 'hired') ** 0.7) AS hired,
    DATE '2021-02-01' + below(1420, u(e, 'left')) AS last_day,
    CASE WHEN u(e, 'leaver') < 0.2 AND last_day > hired + 60 THEN last_day END AS separated,
    u(e, 'part') < CASE WHEN job IN (6, 7, 14, 15) THEN 0.4 ELSE 0.07 END AS part_time
FROM range(720) t(e) JOIN jobs ON job = below(16, u(e, 'job') ** 1.35);

CREATE TABLE pay AS
SELECT *,
    (least(coalesce(separated, make_date(y, 12, 31)), make_date(y, 12, 31)) - greatest(hired, make_date(y, 1, 1)) + 1) / 366 AS worked,
    salary * (0.85 + 0.4 * u(e, 'step')) * 1.032 ** (y - 2021) * worked * if(part_time, 0.5, 1) AS base,
    greatest(0, 1.6 * u(e * 10 + y, 'overtime') - 0.2) * overtime AS overtime_share
FROM staff, (SELECT range::INT AS y FROM range(2021, 2025))
WHERE year(hired) <= y AND coalesce(year(separated), 9999) >= y;

COPY (
    SELECT y AS "Fiscal Year",
        40100 + e AS "Employee ID",
        name AS "Employee Name",
        department AS "Department",
        title AS "Job Title",
        union_name AS "Bargaining Unit",
        if(part_time, 'Part-Time', 'Full-Time') AS "Employment Type",
        pick(['General Fund', 'Enterprise Fund', 'Federal Grant', 'Special Revenue'], u(e, 'fund') ** 2) AS "Funding Source",
        hired AS "Hire Date",
        CASE WHEN year(separated) = y THEN separated END AS "Separation Date",
        if(u(e, 'resident') < 0.58, 'Yes', 'No') AS "City Resident",
        round(base, 2) AS "Base Pay ($)",
        round(base * overtime_share, 2) AS "Overtime Pay ($)",
        round(base * 0.07 * u(e * 10 + y, 'other') ** 2, 2) AS "Other Pay ($)",
        round(2080 * worked * if(part_time, 0.5, 1) * overtime_share / 1.5, 1) AS "Overtime Hours",
        round(base * if(job IN (0, 1, 5, 8), 0.21, 0.13), 2) AS "Retirement Contribution ($)",
        round(worked * if(part_time, 4200, 9500 + 8000 * u(e, 'health')), 2) AS "Health Benefits ($)"
    FROM pay ORDER BY y, e
) TO 'payroll.csv';
