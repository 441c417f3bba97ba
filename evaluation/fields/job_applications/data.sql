CREATE TABLE draws AS
SELECT i,
    DATE '2024-01-01' + below(547, u(i, 'day')) AS applied,
    below(12, u(i, 'job') ** 1.3) AS job,
    pick(['LinkedIn', 'Indeed', 'Careers Page', 'Referral', 'Agency', 'Campus Event'], u(i, 'source') ** 1.5) AS source,
    below(4, u(i, 'stage') ** CASE WHEN source = 'Referral' THEN 1.2 ELSE 2.2 END) AS stage,
    CASE WHEN applied > DATE '2025-04-15' AND u(i, 'open') < 0.6 THEN 'Active'
        WHEN stage = 3 THEN CASE WHEN u(i, 'end') < 0.7 THEN 'Hired' ELSE 'Offer Declined' END
        WHEN u(i, 'end') < 0.85 THEN 'Rejected' ELSE 'Withdrawn' END AS outcome,
    below(1900, u(i, 'person')) AS person,
    below(18, u(person, 'years') ** 1.5) AS experience,
    round(42000 + 45000 * u(job, 'pay') + 1800 * experience + 12000 * u(i, 'pay'), -2)::INT AS pay
FROM range(2400) t(i);

COPY (
    SELECT 310000 + i AS "Application ID",
        'CAND-' || (10000 + person) AS "Candidate ID",
        ['Backend Engineer', 'Account Executive', 'Support Specialist', 'Data Analyst', 'Frontend Engineer', 'Sales Development Rep', 'Content Marketer',
            'Accountant', 'QA Engineer', 'Onboarding Manager', 'Growth Manager', 'Payroll Officer'][job + 1] AS "Job Posting Title",
        ['Engineering', 'Sales', 'Customer Success', 'Finance', 'Engineering', 'Sales', 'Marketing', 'Finance', 'Engineering', 'Customer Success', 'Marketing', 'Finance'][job + 1] AS "Department",
        pick(['Austin', 'Chicago', 'Denver', 'Remote'], u(i, 'office') ** 0.8) AS "Job Location",
        pick(['Priya Raman', 'Tom Eckert', 'Lucia Ferro', 'Sam Oduya', 'Wren Hale', 'Yusuf Demir'], u(i, 'recruiter') ** 1.25) AS "Primary Recruiter",
        source AS "Source Name",
        applied AS "Date Applied",
        ['Application Review', 'Phone Screen', 'Interview', 'Offer'][stage + 1] AS "Furthest Stage",
        outcome AS "Application Status",
        CASE WHEN outcome = 'Rejected' THEN pick(['Skills mismatch', 'Not enough experience', 'Position filled', 'Salary too high', 'No work authorization'], u(i, 'why') ** 1.5) END AS "Disposition Reason",
        CASE WHEN outcome <> 'Active' THEN applied + (2 + 11 * stage + below(16 + job, u(i, 'decide'))) END AS "Decision Date",
        pick(['Bachelor', 'Master', 'High School', 'Doctorate'], u(person, 'degree') ** 2) AS "Highest Education",
        experience AS "Yrs Exp",
        pay AS "Desired Salary",
        CASE WHEN stage = 3 THEN round(pay * (0.9 + 0.15 * u(i, 'offer')), -2)::INT END AS "Offer Amount",
        CASE WHEN stage > 0 THEN 40 + 5 * stage + below(45, u(i, 'test')) END AS "Assessment Score",
        CASE WHEN u(person, 'internal') < 0.09 THEN 'Y' ELSE 'N' END AS "Internal?"
    FROM draws ORDER BY applied, i
) TO 'applications.csv';
