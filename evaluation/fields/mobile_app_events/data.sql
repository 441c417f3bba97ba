CREATE TABLE draws AS
WITH s AS (
    SELECT s, below(420, u(s, 'user') ** 1.5) AS who,
        TIMESTAMP '2025-01-01 06:00:00' + to_days(below(181, u(s, 'day') ** 0.85)) + to_seconds(below(30000, u(s, 'a')) + below(31000, u(s, 'b'))) AS began
    FROM range(1000) t(s)
)
SELECT *, s * 10 + n AS i, began + to_seconds(n * 120 + below(100, u(i, 'gap'))) AS happened, u(who, 'os') < 0.46 AS apple,
    CASE WHEN n = 0 THEN 'app_open' ELSE pick(['screen_view', 'screen_view', 'screen_view', 'screen_view', 'search', 'search', 'add_to_cart', 'add_to_cart', 'purchase', 'share', 'app_crash'], u(i, 'event') ** 1.08) END AS event
FROM s, range(7) t(n) WHERE n <= below(7, u(s, 'length') ** 1.15);

COPY (
    SELECT 'e_' || substr(md5('e' || i), 1, 12) AS "event.id", event AS "event.name", happened AS "event.timestamp",
        'u_' || (81000 + who) AS "user.id", 's_' || (500000 + s) AS "session.id", n + 1 AS "session.event_index",
        pick(['free', 'plus', 'pro'], u(who, 'plan') ** 2) AS "user.plan",
        DATE '2024-01-01' + below(366, u(who, 'install')) AS "user.install_date",
        pick(['organic', 'paid_social', 'search_ads', 'referral', 'influencer'], u(who, 'source') ** 1.6) AS "attribution.source",
        CASE WHEN "attribution.source" IN ('paid_social', 'search_ads') THEN pick(['spring_push', 'always_on', 'winback'], u(who, 'campaign')) END AS "attribution.campaign",
        CASE WHEN apple THEN 'iOS' ELSE 'Android' END AS "device.os",
        CASE WHEN apple THEN 'Apple' ELSE pick(['Samsung', 'Google', 'Xiaomi', 'Motorola'], u(who, 'make') ** 1.5) END AS "device.manufacturer",
        pick(['wifi', '4g', '5g'], u(s, 'network') ** 1.3) AS "network.type",
        ['5.1.0', '5.2.0', '5.2.1', '5.3.0'][least(4, 1 + below(4.4, dayofyear(began) / 181 * (0.7 + 0.3 * u(s, 'update'))))] AS "app.version",
        CASE WHEN u(who, 'geo') > 0.04 THEN pick(['United States', 'India', 'Brazil', 'United Kingdom', 'Germany', 'Mexico', 'Australia'], u(who, 'country') ** 1.5) END AS "geo.country",
        CASE event WHEN 'app_open' THEN 'Home' WHEN 'purchase' THEN 'Checkout' WHEN 'search' THEN 'Results' WHEN 'add_to_cart' THEN 'Product'
            ELSE pick(['Product', 'Home', 'Results', 'Basket', 'Checkout', 'Profile', 'Settings'], u(i, 'screen') ** 1.4) END AS "props.screen",
        CASE WHEN event IN ('app_open', 'screen_view', 'search') THEN 90 + below(CASE WHEN apple THEN 2200 ELSE 3100 END, u(i, 'load') ** 2.5) END AS "props.load_ms",
        CASE WHEN event <> 'app_crash' THEN 1 + below(95, u(i, 'engaged') ** 1.8) END AS "props.engaged_sec",
        CASE WHEN event = 'purchase' THEN round(6 + 140 * u(i, 'amount') ** 2, 2) END AS "props.amount_usd",
        CASE WHEN event IN ('purchase', 'add_to_cart') THEN pick(['Apparel', 'Beauty', 'Footwear', 'Accessories', 'Homeware'], u(i, 'category') ** 1.3) END AS "props.item_category",
        (u(who, 'push') < CASE WHEN apple THEN 0.45 ELSE 0.7 END)::INT AS "user.push_enabled", (who % 37 = 5)::INT AS "user.is_internal",
        pick(['control', 'variant_a', 'variant_b'], u(who, 'arm')) AS "experiment.group",
        CASE WHEN apple THEN 'swift-3.8.2' ELSE 'kotlin-2.14.0' END AS "sdk.library", 2 AS "_schema_rev",
        happened + to_seconds(1 + below(40, u(i, 'ingest'))) AS "_ingested_at"
    FROM draws ORDER BY happened, i
) TO 'events.csv';
