-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE base AS
SELECT i, pick(i, 'plan', ['Starter', 'Team', 'Business', 'Enterprise']) AS tier,
  CASE tier WHEN 'Starter' THEN 1 WHEN 'Team' THEN 2 WHEN 'Business' THEN 3 ELSE 4 END AS level,
  n(i, 'seats', 2 * level, 12 * level * level) AS seats,
  seats * (6 + 7 * level) AS list_price,
  pick(i, 'discount', [0, 0, 10, 15, 20, 30]) AS discount,
  DATE '2022-01-01' + floor(pow(u(i, 'start'), 0.8) * 1096)::INT AS started,
  u(i, 'trial') < 0.6 AS trial,
  started + n(i, 'life', 30, 800) AS ends,
  u(i, 'churn') < 0.65 - 0.11 * level AND ends <= DATE '2024-12-31' AS churned,
  n(i, 'account', 0, 899) AS account
FROM range(1, 1801) t(i);

COPY (
  SELECT 'sub_' || md5(i::VARCHAR)[1:10] AS subscription_id, 'cus_' || (41000 + account) AS customer_id,
    ['Alder', 'Brisk', 'Cobble', 'Dune', 'Ember', 'Fathom', 'Gable', 'Heron', 'Indigo', 'Juniper', 'Kiln', 'Lumen', 'Moss', 'Nettle', 'Opal'][1 + account % 15]
      || ['field', 'point', 'wick', 'gate', 'mere', 'stone', 'reach', 'haven', 'crest', 'ford'][1 + account // 15 % 10]
      || [' Labs', ' Group', ' Partners', ' Works', ' Holdings', ' Co'][1 + account // 150] AS customer_name,
    CASE WHEN u(account, 'blank') > 0.04 THEN pick(account, 'industry', ['Software', 'Retail', 'Healthcare', 'Finance', 'Education', 'Media', 'Logistics']) END AS industry,
    pick(account, 'region', ['North America', 'EMEA', 'APAC', 'LATAM']) AS sales_region,
    pick(account, 'csm', ['Tova Renn', 'Ilya Marsk', 'Dede Okoro', 'Pia Lindell', 'Rafe Quill', 'Sumi Harrow']) AS success_manager,
    pick(i, 'source', ['Organic', 'Paid Search', 'Outbound', 'Partner', 'Referral']) AS acquisition_source,
    tier AS plan_name, pick(i, 'interval', ['monthly', 'annual']) AS billing_interval,
    CASE WHEN churned THEN 'canceled' ELSE pick(i, 'status', ['active', 'active', 'active', 'active', 'active', 'active', 'past_due', 'paused']) END AS status,
    seats AS seats_purchased, ceil(seats * (0.3 + 0.7 * u(i, 'used')))::INT AS seats_used,
    list_price AS list_mrr, discount AS discount_pct, round(list_price * (1 - discount / 100), 2) AS mrr,
    CASE WHEN trial THEN started - n(i, 'trial days', 3, 20 + 8 * level) END AS trial_started_at, started AS started_at,
    CASE WHEN churned THEN ends END AS canceled_at,
    CASE WHEN churned THEN pick(i, 'reason', ['Too expensive', 'Missing features', 'Switched to competitor', 'Low usage', 'Went out of business']) END AS cancel_reason,
    u(i, 'renew') < 0.78 AS auto_renew, u(i, 'sso') < 0.19 * level AS sso_enabled,
    CASE WHEN u(i, 'surveyed') < 0.7 THEN 10 - floor(pow(u(i, 'score'), 2) * 9)::INT END AS last_survey_score
  FROM base ORDER BY started, i
) TO 'subscriptions.csv';
