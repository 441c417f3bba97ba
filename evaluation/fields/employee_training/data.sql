CREATE TABLE courses AS
SELECT c, 'CRS' || (101 + c) AS Course_ID,
    ['Data Privacy Basics', 'Anti-Bribery', 'Code of Conduct', 'Fire Safety', 'First Aid', 'Manual Handling', 'Advanced Excel', 'SQL Fundamentals', 'Cloud Essentials',
        'Coaching Skills', 'Leading Teams', 'Managing Change', 'Negotiation', 'Business Writing', 'Public Speaking'][c + 1] AS Course_Title,
    ['Compliance', 'Health & Safety', 'Technical', 'Leadership', 'Communication'][c // 3 + 1] AS Subject_Area,
    CASE WHEN c < 3 THEN 'In-House' ELSE ['Brightpath', 'SkillForge', 'Northstar Academy', 'In-House'][c % 4 + 1] END AS Provider,
    CASE WHEN c < 4 THEN 'Yes' ELSE 'No' END AS Is_Mandatory
FROM range(15) t(c);

CREATE TABLE draws AS
SELECT i, below(380, u(i, 'employee') ** 1.15) AS e, below(15, u(i, 'course') ** 1.35) AS c,
    DATE '2023-01-01' + below(731, u(i, 'day') ** 0.9) AS enrolled,
    CASE WHEN u(i, 'done') < 0.82 - 0.014 * c THEN 'Completed' ELSE pick(['In Progress', 'Withdrawn', 'No Show'], u(i, 'status') ** 1.2) END AS status,
    pick(['E-Learning', 'Classroom', 'Live Webinar'], u(i, 'mode') ** 1.4) AS mode
FROM range(2400) t(i);

COPY (SELECT * EXCLUDE (c) FROM courses ORDER BY c) TO 'Courses.csv';

COPY (
    SELECT 'E' || (1000 + e) AS Employee_ID,
        ['Aisha', 'Bruno', 'Celia', 'Darius', 'Eva', 'Felix', 'Greta', 'Hiro', 'Isla', 'Jamal', 'Kira', 'Luis', 'Mina', 'Nils', 'Olga', 'Pedro', 'Rina', 'Stefan', 'Tara', 'Yusuf'][e % 20 + 1] || ' ' ||
            ['Abbott', 'Banerjee', 'Costa', 'Dahl', 'Eze', 'Fontaine', 'Grady', 'Huang', 'Ilic', 'Jansen', 'Kowal', 'Lopez', 'Moss', 'Nguyen', 'Ortiz', 'Park', 'Reyes', 'Sato', 'Toth'][e % 19 + 1] AS Employee_Name,
        pick(['Operations', 'Sales', 'Engineering', 'Customer Service', 'Finance', 'Marketing', 'Human Resources'], u(e, 'department') ** 1.4) AS Department,
        pick(['Associate', 'Specialist', 'Manager', 'Director'], u(e, 'level') ** 1.9) AS Job_Level,
        pick(['Chicago', 'Toronto', 'Dublin', 'Singapore'], u(e, 'office') ** 1.3) AS Office,
        DATE '2012-01-01' + below(4000, u(e, 'hired')) AS Hire_Date
    FROM range(380) t(e)
) TO 'Employees.csv';

COPY (
    SELECT 50000 + row_number() OVER (ORDER BY enrolled, i) AS Enrollment_ID, 'E' || (1000 + e) AS Employee_ID, 'CRS' || (101 + c) AS Course_ID,
        enrolled AS Enrollment_Date,
        CASE WHEN status = 'Completed' THEN enrolled + 1 + below(25 + 3 * c, u(i, 'took')) END AS Completion_Date,
        mode AS Delivery_Mode, status AS Status,
        CASE WHEN status = 'No Show' THEN 0 ELSE round((2 + c) * (0.7 + 0.6 * u(i, 'hours')) * CASE WHEN status = 'Completed' THEN 1 ELSE 0.4 END, 1) END AS Training_Hours,
        round((40 + 35 * c) * CASE mode WHEN 'Classroom' THEN 1.8 WHEN 'Live Webinar' THEN 1.2 ELSE 0.6 END * (0.9 + 0.2 * u(i, 'cost')), 2) AS Training_Cost,
        CASE WHEN status = 'Completed' THEN 30 + below(40, u(i, 'pre')) END AS Pre_Test_Score,
        Pre_Test_Score + below(20 + c % 11, u(i, 'post') ** 0.6) AS Post_Test_Score,
        CASE WHEN status = 'Completed' AND u(i, 'rated') < 0.75 THEN 1 + below(5, u(i, 'rating') ** 0.5) END AS Feedback_Rating
    FROM draws ORDER BY enrolled, i
) TO 'Enrollments.csv';
