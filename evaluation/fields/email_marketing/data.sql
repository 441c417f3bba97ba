-- u is uniform on [0, 1); pick favours the start of its list.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i::VARCHAR) % 1000003) / 1000003.0;
CREATE MACRO n(i, salt, lo, hi) AS (lo + floor(u(i, salt) * (hi - lo + 1)))::INT;
CREATE OR REPLACE MACRO pick(i, salt, xs) AS xs[1 + floor(pow(u(i, salt), 1.4) * len(xs))::INT];

CREATE TABLE base AS
SELECT i, pick(i, 'type', ['Newsletter', 'Promotion', 'Product Launch', 'Abandoned Cart', 'Welcome', 'Win-back']) AS kind,
  pick(i, 'segment', ['All Subscribers', 'Repeat Buyers', 'New Signups', 'VIP', 'Lapsed']) AS segment,
  DATE '2023-01-01' + n(i, 'day', 0, 730) AS send_day, u(i, 'personal') < 0.42 AS personal,
  n(i, 'size', 800, CASE segment WHEN 'All Subscribers' THEN 60000 WHEN 'VIP' THEN 4000 ELSE 18000 END) AS sent,
  floor(sent * 0.008 * u(i, 'hard'))::INT AS hard, floor(sent * 0.02 * u(i, 'soft'))::INT AS soft, sent - hard - soft AS delivered,
  floor(delivered * (0.12 + 0.18 * u(i, 'open') + 0.12 * u(segment, 'keen') + 0.04 * personal::INT))::INT AS opens,
  floor(opens * (0.03 + 0.1 * u(i, 'click') + 0.08 * u(kind, 'pull')))::INT AS clicks,
  floor(clicks * 0.09 * u(i, 'buy'))::INT AS orders
FROM range(1, 1201) t(i);

COPY (
  SELECT 'c-' || md5(i::VARCHAR)[1:8] AS "Campaign ID",
    pick(i, 'theme', ['Fresh Picks', 'Weekend Edit', 'Last Call', 'Staff Favourites', 'Back In Stock', 'Little Luxuries', 'Inside Story']) || ' #' || i AS "Campaign name",
    kind AS "Campaign type", segment AS "Audience segment", pick(i, 'brand', ['Hearthly', 'Pell & Pine', 'Sundry Kids']) AS "Brand",
    pick(i, 'owner', ['Cleo Marrin', 'Dev Ashlow', 'Fran Ostby', 'Gil Navarre', 'Hana Brill']) AS "Created by",
    send_day - n(i, 'lead', 0, 9 + len(kind)) AS "Created on", send_day::TIMESTAMP + to_minutes(30 * n(i, 'slot', 12, 41)) AS "Send time",
    CASE WHEN u(i, 'test') < 0.3 THEN 'Yes' ELSE 'No' END AS "A/B test", CASE WHEN personal THEN 'Yes' ELSE 'No' END AS "Personalized subject",
    CASE WHEN kind IN ('Promotion', 'Win-back', 'Abandoned Cart') THEN pick(i, 'code', ['SAVE10', 'FREESHIP', 'TREAT20', 'BUNDLE']) END AS "Promo code",
    sent AS "Emails sent", delivered AS "Delivered", hard AS "Hard bounces", soft AS "Soft bounces",
    opens AS "Unique opens", floor(opens * (1.2 + 0.7 * u(i, 'reopen')))::INT AS "Total opens",
    clicks AS "Unique clicks", floor(clicks * (1.1 + 0.5 * u(i, 'reclick')))::INT AS "Total clicks",
    floor(delivered * 0.005 * u(i, 'unsub'))::INT AS "Unsubscribes", floor(delivered * 0.0005 * u(i, 'spam'))::INT AS "Abuse reports",
    orders AS "Orders placed", round(orders * (38 + 60 * u(i, 'basket')), 2) AS "Attributed revenue ($)"
  FROM base ORDER BY "Send time", i
) TO 'campaigns.csv';
