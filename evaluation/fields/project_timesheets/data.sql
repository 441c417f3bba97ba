-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];
CREATE MACRO person(i) AS
  ['Amara', 'Ben', 'Carmen', 'Dev', 'Elin', 'Farid', 'Grace', 'Hugo', 'Imogen', 'Jonas', 'Keiko', 'Liam', 'Mina', 'Noel', 'Olga', 'Pablo', 'Ruth'][1 + i % 17]
  || ' ' || ['Abbott', 'Brandt', 'Castillo', 'Doyle', 'Eze', 'Fraser', 'Gupta', 'Hale', 'Ito', 'Jensen', 'Kovac', 'Lowe', 'Mensah', 'Novak', 'Ortiz', 'Pryce', 'Quinn', 'Rossi', 'Shah', 'Tran', 'Usman', 'Vance', 'Walsh'][1 + i % 23];

CREATE TABLE staff AS
SELECT 'E' || (100 + i) AS EmployeeID, person(i) AS FullName,
  ['Engineering', 'Design', 'Data', 'Advisory'][1 + i % 4] AS Practice,
  pick(i, 'level', ['Analyst', 'Consultant', 'Manager', 'Principal']) AS JobLevel,
  pick(i, 'office', ['Toronto', 'Chicago', 'Austin']) AS Office,
  DATE '2016-01-01' + n(i, 'hired', 0, 2800) AS HireDate,
  CASE WHEN u(i, 'contractor') < 0.25 THEN 'Yes' ELSE 'No' END AS IsContractor
FROM range(1, 37) t(i);

CREATE TABLE projects AS
SELECT 'P-' || (200 + i) AS ProjectCode,
  ['Atlas', 'Beacon', 'Cedar', 'Drift', 'Ember', 'Falcon', 'Granite', 'Harbor', 'Iris', 'Juniper', 'Kestrel', 'Lantern', 'Mosaic', 'Nimbus'][i] AS ProjectName,
  ['Orbis Bank', 'Medway Health', 'Tallow Foods', 'Corvid Telecom', 'Pinnacle Rail'][1 + i % 5] AS ClientName,
  pick(i, 'contract', ['Time and Materials', 'Fixed Fee', 'Retainer']) AS ContractType,
  person(100 + i % 4) AS ProjectManager, DATE '2023-03-01' + n(i, 'start', 0, 290) AS KickoffDate,
  50 * n(i, 'budget', 14, 48) AS BudgetHours
FROM range(1, 15) t(i);

CREATE TABLE entries AS
SELECT 40000 + i AS EntryID, 'E' || (100 + n(i, 'who', 1, 36)) AS EmployeeID,
  'P-' || (201 + floor(pow(u(EmployeeID || n(i, 'slot', 1, 5), 'project'), 1.2) * 14)::INT) AS ProjectCode,
  DATE '2024-01-01' + 7 * n(i, 'week', 0, 52) + n(i, 'day', 0, 4) AS WorkDate,
  pick(i, 'task', ['Development', 'Meetings', 'Testing', 'Research', 'Documentation', 'Travel']) AS TaskType,
  0.25 * n(i, 'hours', 2, 40) AS HoursLogged,
  CASE WHEN u(i, 'billable') < CASE WHEN TaskType IN ('Meetings', 'Travel') THEN 0.55 ELSE 0.86 END THEN 'Yes' ELSE 'No' END AS Billable,
  pick(i, 'status', ['Approved', 'Approved', 'Approved', 'Approved', 'Approved', 'Approved', 'Pending', 'Rejected']) AS ApprovalStatus,
  WorkDate + n(i, 'submit', 0, 9) AS SubmittedOn,
  CASE WHEN ApprovalStatus = 'Approved' THEN SubmittedOn + n(i, 'approve', 0, 12) END AS ApprovedOn
FROM range(1, 2801) t(i);

COPY (
  SELECT e.*, 50 + 45 * list_position(['Analyst', 'Consultant', 'Manager', 'Principal'], JobLevel) + 5 * n(EmployeeID, 'rate', 0, 5) AS HourlyRate
  FROM entries e JOIN staff USING (EmployeeID) WHERE year(WorkDate) = 2024 ORDER BY EntryID
) TO 'TimeEntries.csv';
COPY staff TO 'Employees.csv';
COPY projects TO 'Projects.csv';
