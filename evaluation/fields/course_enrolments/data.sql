COPY (
    SELECT 'S' || (220000 + s) AS StudentId,
        ['Aiko', 'Bram', 'Chloe', 'Diego', 'Eleni', 'Finn', 'Gita', 'Henrik', 'Isla', 'Jude', 'Kofi', 'Lena', 'Mateo', 'Nadia', 'Omar', 'Priya', 'Rhys', 'Sana', 'Theo', 'Uma'][s % 20 + 1] || ' ' ||
        ['Archer', 'Bianchi', 'Costa', 'Doyle', 'Engel', 'Fraser', 'Gomez', 'Huang', 'Iqbal', 'Joshi', 'Keane', 'Larsen', 'Mensah', 'Nguyen', 'Okafor', 'Patel',
            'Reyes', 'Silva', 'Tran', 'Usman', 'Varga', 'Walsh', 'Yilmaz'][s % 23 + 1] AS StudentName,
        pick(['Female', 'Male'], u(s, 'gender')) AS Gender,
        pick(['Business', 'Engineering', 'Psychology', 'Nursing', 'Liberal Arts', 'Data Science'], u(s, 'major') ** 1.25) AS Major,
        pick(['In-State', 'Out-of-State', 'International'], u(s, 'residency') ** 1.7) AS Residency,
        2020 + below(4, u(s, 'entry')) AS EntryYear,
        if(u(s, 'first') < 0.3, 'Yes', 'No') AS IsFirstGeneration,
        (u(s, 'scholarship') < 0.25)::INT AS HasScholarship
    FROM range(420) t(s)
) TO 'students.csv';

CREATE TABLE catalogue AS
FROM (VALUES
    (0, 'MATH101', 'Calculus I', 'Mathematics', 4, 'Dr. Halloran'),
    (1, 'ENGL101', 'Academic Writing', 'English', 3, 'Dr. Osei'),
    (2, 'COMP110', 'Intro to Programming', 'Computing', 4, 'Dr. Lindqvist'),
    (3, 'ECON101', 'Microeconomics', 'Economics', 3, 'Dr. Marchetti'),
    (4, 'BIOL120', 'Cell Biology', 'Biology', 4, 'Dr. Sandhu'),
    (5, 'HIST105', 'The Modern World', 'History', 3, 'Dr. Whitcombe'),
    (6, 'MATH210', 'Linear Algebra', 'Mathematics', 3, 'Dr. Zhou'),
    (7, 'COMP220', 'Databases', 'Computing', 3, 'Dr. Lindqvist'),
    (8, 'ECON202', 'Macroeconomics', 'Economics', 3, 'Dr. Abara'),
    (9, 'BIOL230', 'Genetics', 'Biology', 4, 'Dr. Sandhu'),
    (10, 'ENGL240', 'Short Fiction', 'English', 2, 'Dr. Osei'),
    (11, 'MATH250', 'Probability', 'Mathematics', 3, 'Dr. Halloran'),
    (12, 'HIST260', 'Empires and Trade', 'History', 3, 'Dr. Whitcombe'),
    (13, 'COMP340', 'Operating Systems', 'Computing', 4, 'Dr. Ferreira'),
    (14, 'ECON330', 'Econometrics', 'Economics', 4, 'Dr. Abara'),
    (15, 'BIOL350', 'Immunology', 'Biology', 3, 'Dr. Kowal'),
    (16, 'MATH320', 'Real Analysis', 'Mathematics', 4, 'Dr. Zhou'),
    (17, 'ENGL310', 'Shakespeare', 'English', 2, 'Dr. Tennant')
) t(c, code, title, department, credits, instructor);

COPY (
    SELECT code AS CourseCode, title AS CourseTitle, department AS Department,
        ['Introductory', 'Intermediate', 'Advanced'][code[5]::INT] AS CourseLevel,
        credits AS Credits, instructor AS Instructor
    FROM catalogue ORDER BY c
) TO 'courses.csv';

CREATE TABLE seats AS
SELECT s, catalogue.*, s * 18 + c AS i,
    1 + below(4, u(i, 'term') ** 0.9) AS term,
    [DATE '2023-09-05', DATE '2024-01-16', DATE '2024-09-03', DATE '2025-01-14'][term] AS term_start,
    u(i, 'withdrew') < 0.06 + 0.08 * u(c, 'hard') AS withdrew,
    round(42 + 24 * u(s, 'ability') + 28 * u(i, 'score') + 8 * (1 - u(c, 'hard')) - 2 * u(i, 'noise'), 1) AS score,
    round(credits * (310 + 35 * term) * (1 + below(3, u(s, 'residency') ** 1.7) * 0.6), 2) AS tuition
FROM range(420) t(s), catalogue
WHERE u(s * 18 + c, 'takes') < 0.5 - 0.018 * c;

COPY (
    SELECT 900000 + row_number() OVER (ORDER BY term, i) AS EnrolmentId,
        'S' || (220000 + s) AS StudentId,
        code AS CourseCode,
        ['Fall 2023', 'Spring 2024', 'Fall 2024', 'Spring 2025'][term] AS Term,
        term_start - 1 - below(125, u(i, 'enrolled')) AS EnrolledOn,
        CASE WHEN withdrew THEN term_start + 3 + below(60, u(i, 'when')) END AS WithdrawnOn,
        pick(['In Person', 'Online', 'Hybrid'], u(i, 'mode') ** 1.6) AS DeliveryMode,
        if(withdrew, 'Withdrawn', if(score >= 60, 'Passed', 'Failed')) AS Outcome,
        CASE WHEN NOT withdrew THEN score END AS FinalScore,
        CASE WHEN withdrew THEN NULL WHEN score >= 88 THEN 'A' WHEN score >= 78 THEN 'B' WHEN score >= 68 THEN 'C' WHEN score >= 60 THEN 'D' ELSE 'F' END AS LetterGrade,
        below(14, u(i, 'absent') ** (score / 40)) AS SessionsMissed,
        tuition AS TuitionCharged,
        if(u(s, 'scholarship') < 0.25, round(tuition * (0.2 + 0.5 * u(i, 'aid')), 2), 0) AS AidApplied
    FROM seats ORDER BY seats.term, i
) TO 'enrolments.csv';
