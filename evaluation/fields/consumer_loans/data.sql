-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE base AS
SELECT i, n(i, 'fico', 600, 839) AS fico,
  DATE '2021-01-01' + n(i, 'issued', 0, 1094) AS issued,
  1000 + 25 * floor(pow(u(i, 'amount'), 1.7) * 1560)::INT AS amount,
  least(6, greatest(1, 1 + (839 - fico + n(i, 'noise', -35, 35)) // 45)) AS risk,
  CASE WHEN u(i, 'status') < 0.025 * risk THEN 'Charged Off' WHEN u(i, 'status') < 0.04 * risk THEN 'Late'
       WHEN u(i, 'status') < 0.7 THEN 'Current' ELSE 'Fully Paid' END AS status
FROM range(1, 2401) t(i);

COPY (
  SELECT 'LN' || (500000 + i) AS loan_id, 70000 + member AS borrower_id,
    issued - n(i, 'wait', 1, 6 + 2 * risk) AS application_date, issued AS issue_date,
    amount AS loan_amnt, pick(i, 'term', [36, 60, 24]) AS term_months,
    round(3.5 + 3.1 * risk + 2.5 * u(i, 'rate'), 2) AS int_rate, chr(64 + risk) AS grade,
    pick(i, 'purpose', ['debt_consolidation', 'credit_card', 'home_improvement', 'car', 'medical', 'small_business', 'wedding']) AS purpose,
    pick(i, 'channel', ['Online', 'Branch', 'Broker', 'Phone']) AS origination_channel,
    pick(member, 'state', ['CA', 'TX', 'NY', 'FL', 'IL', 'GA', 'WA', 'AZ', 'NC', 'NV']) AS addr_state,
    pick(member, 'home', ['MORTGAGE', 'RENT', 'OWN']) AS home_ownership,
    CASE WHEN u(member, 'no income') > 0.04 THEN 100 * n(member, 'income', 260, 1700) END AS annual_inc,
    fico AS fico_score, round(3 + 39 * u(i, 'dti'), 1) AS dti, (u(i, 'autopay') < 0.72 - 0.04 * risk)::INT AS autopay,
    status AS loan_status,
    CASE WHEN status IN ('Current', 'Late') THEN round(amount * (0.15 + 0.7 * u(i, 'owed')), 2) ELSE 0 END AS outstanding_principal,
    CASE WHEN status = 'Late' THEN n(i, 'late', 5, 119) ELSE 0 END AS days_past_due
  FROM (SELECT *, n(i, 'member', 1, 3000) AS member FROM base) ORDER BY i
) TO 'loans.csv';
