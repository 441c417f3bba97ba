-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE base AS
SELECT i, n(i, 'customer', 1, 1700) AS customer,
  pick(customer, 'segment', ['Retail', 'Retail', 'Small Business', 'Private', 'Corporate']) AS segment,
  pick(customer, 'branch', ['Market Square', 'Lakeshore', 'Westbury', 'Union Street', 'Pinecrest', 'Fairhaven', 'Stonebridge', 'Elm Park']) AS branch,
  pick(i, 'product', ['Checking', 'Savings', 'Certificate of Deposit', 'Money Market']) AS product,
  DATE '2019-01-01' + n(i, 'opened', 0, 2191) AS opened,
  CASE WHEN u(i, 'closed') < 0.15 AND opened < DATE '2024-10-01' THEN opened + n(i, 'life', 30, DATE '2024-12-31' - opened) END AS closed,
  CASE WHEN closed IS NOT NULL THEN 'Closed' WHEN opened < DATE '2023-06-01' AND u(i, 'dormant') < 0.12 THEN 'Dormant' ELSE 'Active' END AS status,
  CASE WHEN product = 'Certificate of Deposit' THEN pick(i, 'term', [12, 6, 24, 36, 60]) END AS term,
  round((300 + 70000 * pow(u(i, 'size'), 3)) * CASE segment WHEN 'Corporate' THEN 9 WHEN 'Private' THEN 5 WHEN 'Small Business' THEN 2 ELSE 1 END, 2) AS size,
  CASE WHEN closed IS NULL THEN size ELSE 0 END AS balance,
  round(CASE product WHEN 'Checking' THEN 0.05 WHEN 'Savings' THEN 1.1 WHEN 'Money Market' THEN 2.6 ELSE 3.7 END * (0.8 + 0.5 * u(i, 'rate')), 2) AS rate
FROM range(1, 3101) t(i);

COPY (
  SELECT 'DA' || (4400000 + i) AS accountNumber, 'CIF' || (80000 + customer) AS customerId, segment AS customerSegment, branch AS branchName,
    CASE WHEN branch IN ('Market Square', 'Union Street') THEN 'Central' WHEN branch IN ('Lakeshore', 'Pinecrest', 'Fairhaven') THEN 'North' ELSE 'South' END AS region,
    CASE WHEN segment <> 'Retail' THEN pick(customer, 'officer', ['A. Penhallow', 'B. Okonde', 'C. Marlowe', 'D. Sorrel', 'E. Tavish', 'F. Renwick']) END AS relationshipManager,
    product AS productType, pick(i, 'channel', ['In Person', 'Online', 'Mobile', 'Broker']) AS openingChannel,
    opened AS openDate, closed AS closeDate,
    CASE WHEN closed IS NULL THEN (opened + to_months(term * (1 + date_sub('month', opened, DATE '2024-12-31') // term)))::DATE END AS maturityDate,
    term AS termMonths, status AS accountStatus, round(size * (0.15 + 0.6 * u(i, 'first')), -1) AS openingDeposit,
    balance AS currentBalance, round(balance * (0.8 + 0.4 * u(i, 'prior')), 2) AS priorMonthBalance, rate AS interestRatePct,
    round(balance * rate / 100 * (0.6 + 0.4 * u(i, 'interest')), 2) AS interestPaidYtd,
    CASE WHEN closed IS NULL AND term IS NULL THEN 6 * floor(pow(u(i, 'fees'), 3) * 30)::INT ELSE 0 END AS feesYtd,
    u(i, 'joint') < 0.24 AS isJoint, u(i, 'paperless') < 0.63 AS eStatements
  FROM base ORDER BY opened, i
) TO 'accounts.csv';
