-- One row for each customer of a phone and broadband company, as of 31 December 2024.
-- All values are invented.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i) % 1000000) / 1000000.0;
CREATE MACRO whole(i, salt, low, high) AS low + floor(u(i, salt) * (high - low + 1))::INT;
-- Earlier choices are the more common ones.
CREATE OR REPLACE MACRO pick(i, salt, choices) AS choices[1 + floor(pow(u(i, salt), 1.4) * len(choices))::INT];

CREATE MACRO yes_no(flag) AS CASE WHEN flag THEN 'Yes' ELSE 'No' END;

COPY (
    WITH base AS (
        SELECT i,
            DATE '2020-01-01' + whole(i, 'signup', 0, 1826) AS signup,
            pick(i, 'contract', ['Month-to-month', 'One year', 'Two year']) AS contract,
            pick(i, 'internet', ['Fiber optic', 'DSL', 'Cable', 'No internet']) AS internet,
            floor(pow(u(i, 'calls'), 2.2) * 9)::INT AS calls,
            u(i, 'tv') < 0.45 AS tv
        FROM range(1, 2401) r(i)
    ), account AS (
        SELECT *,
            CASE WHEN u(i, 'churn') < 0.05 + 0.025 * calls + 0.24 * (contract = 'Month-to-month')::INT
                AND signup < DATE '2024-11-01'
                THEN signup + whole(i, 'left', 31, DATE '2024-12-31' - signup) END AS left_on,
            round(CASE internet WHEN 'Fiber optic' THEN 72 WHEN 'Cable' THEN 55 WHEN 'DSL' THEN 41 ELSE 18 END
                + u(i, 'fee') * 28 + 11 * (tv AND internet <> 'No internet')::INT, 2) AS fee,
            date_sub('month', signup, coalesce(left_on, DATE '2024-12-31')) AS tenure
        FROM base
    )
    SELECT
        printf('%04d-%s', 1000 + i * 3, upper(left(md5(i::VARCHAR), 5))) AS CustomerID,
        CASE WHEN u(i, 'gender') < 0.51 THEN 'Female' ELSE 'Male' END AS Gender,
        (u(i, 'senior') < 0.17)::INT AS SeniorCitizen,
        yes_no(u(i, 'dependents') < 0.31) AS Dependents,
        pick(i, 'state', ['Texas', 'Ohio', 'Georgia', 'Arizona', 'Colorado', 'Oregon', 'Nevada', 'Utah']) AS State,
        pick(i, 'channel', ['Web', 'Retail store', 'Telesales', 'Referral', 'Door to door']) AS AcquisitionChannel,
        signup AS SignupDate,
        tenure AS TenureMonths,
        contract AS Contract,
        internet AS InternetService,
        yes_no(tv AND internet <> 'No internet') AS StreamingTV,
        yes_no(u(i, 'protection') < 0.34) AS DeviceProtection,
        yes_no(u(i, 'paperless') < 0.6) AS PaperlessBilling,
        pick(i, 'pay', ['Electronic check', 'Credit card', 'Bank transfer', 'Mailed check']) AS PaymentMethod,
        fee AS MonthlyCharges,
        CASE WHEN tenure > 0 THEN round(fee * tenure * (0.95 + u(i, 'total') * 0.1), 2) END AS TotalCharges,
        CASE WHEN internet <> 'No internet' THEN round(15 + pow(u(i, 'data'), 2) * 600, 1) END AS DataUsageGB,
        calls AS SupportCalls,
        CASE WHEN u(i, 'asked') < 0.8 THEN whole(i, 'score', 1, CASE WHEN left_on IS NULL THEN 5 ELSE 4 END) END
            AS SatisfactionScore,
        yes_no(left_on IS NOT NULL) AS Churn,
        left_on AS ChurnDate,
        CASE WHEN left_on IS NOT NULL THEN
            pick(i, 'reason', ['Competitor offer', 'Price', 'Network quality', 'Poor service', 'Moved', 'Billing error'])
        END AS ChurnReason
    FROM account ORDER BY i
) TO 'customers.csv';
