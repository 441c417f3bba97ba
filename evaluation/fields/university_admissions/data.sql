CREATE TABLE draws AS
SELECT i,
    2022 + below(4, u(i, 'year') ** 0.85) AS intake,
    make_date(intake - 1, 9, 15) + below(130, u(i, 'day')) AS applied,
    below(15, u(i, 'programme') ** 1.3) AS programme,
    pick(['In-State', 'Out-of-State', 'International'], u(i, 'residency') ** 1.5) AS home,
    round(2.4 + 1.6 * u(i, 'gpa') ** 0.7, 2) AS grade,
    u(i, 'decision') + (3.4 - grade) * 0.45 + (programme < 3)::INT * 0.1 AS luck,
    CASE WHEN luck < 0.46 THEN 'Admitted' WHEN luck < 0.6 THEN 'Waitlisted' ELSE 'Denied' END AS verdict
FROM range(2700) t(i);

COPY (
    SELECT 'A' || (100000 + row_number() OVER (ORDER BY applied, i)) AS APPLICATION_ID,
        intake AS ENTRY_YEAR,
        applied AS SUBMITTED_DATE,
        applied + 21 + below(50 + 2 * programme, u(i, 'wait')) AS DECISION_DATE,
        CASE WHEN applied < make_date(intake - 1, 10, 10) THEN 'Early Decision' WHEN applied < make_date(intake - 1, 11, 10) THEN 'Early Action' ELSE 'Regular' END AS APPLICATION_ROUND,
        ['Engineering', 'Business', 'Health Sciences', 'Natural Sciences', 'Humanities'][programme // 3 + 1] AS FACULTY,
        ['Computer Science', 'Mechanical Engineering', 'Civil Engineering', 'Finance', 'Marketing', 'Accounting', 'Nursing', 'Public Health', 'Pharmacy',
            'Biology', 'Chemistry', 'Physics', 'History', 'Philosophy', 'Linguistics'][programme + 1] AS PROGRAM,
        home AS RESIDENCY,
        CASE WHEN home = 'International' THEN pick(['India', 'China', 'Nigeria', 'Brazil', 'Vietnam', 'South Korea', 'Canada', 'Turkey'], u(i, 'country') ** 1.6) ELSE 'United States' END AS HOME_COUNTRY,
        pick(['Female', 'Male', 'Nonbinary'], u(i, 'gender') * 0.69) AS GENDER,
        (u(i, 'first') < 0.24)::INT AS FIRST_GENERATION,
        pick(['Public', 'Private', 'Charter', 'Homeschool'], u(i, 'school') ** 2.8) AS HIGH_SCHOOL_TYPE,
        grade AS HIGH_SCHOOL_GPA,
        CASE WHEN u(i, 'tested') < 0.72 THEN 10 * round(50 + grade * 18 + 36 * u(i, 'sat'))::INT END AS SAT_SCORE,
        (u(i, 'visit') < 0.33)::INT AS VISITED_CAMPUS,
        pick(['Alma Prewitt', 'Boris Okafor', 'Celia Tran', 'Dmitri Hale', 'Esme Rourke', 'Felix Amado', 'Greta Sand'], u(i, 'reader') ** 1.15) AS REVIEWER,
        verdict AS DECISION,
        CASE home WHEN 'In-State' THEN 14000 WHEN 'Out-of-State' THEN 31000 ELSE 38000 END + 600 * (intake - 2022) AS ANNUAL_TUITION,
        CASE WHEN verdict = 'Admitted' AND u(i, 'aid') < 0.55 THEN 500 * (2 + below(22, u(i, 'award') ** 1.5)) ELSE 0 END AS SCHOLARSHIP_AMOUNT,
        (verdict = 'Admitted' AND u(i, 'enrol') < CASE APPLICATION_ROUND WHEN 'Early Decision' THEN 0.85 ELSE 0.36 END)::INT AS ENROLLED
    FROM draws ORDER BY applied, i
) TO 'applications.csv';
