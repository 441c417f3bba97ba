CREATE TABLE draws AS
SELECT i, below(140, u(i, 'resource') ** 1.15) AS r,
    DATE '2024-01-01' + below(547, u(i, 'day') ** 0.88) AS used,
    below(7, u(r, 'service') ** 1.3) + 1 AS s,
    below(6, u(r, 'account')) + 1 AS acct,
    CASE WHEN s IN (1, 3) THEN pick(['On-Demand', 'On-Demand', 'Reserved', 'Spot'], u(i, 'pricing'))
        WHEN s = 2 THEN pick(['On-Demand', 'Reserved'], u(i, 'pricing')) ELSE 'On-Demand' END AS pricing,
    round(4 + [700, 900, 800, 260, 180, 320, 120][s] * (0.3 + u(r, 'size')) * u(i, 'list') ** 1.7, 2) AS listed,
    round(listed * (CASE pricing WHEN 'Spot' THEN 0.28 WHEN 'Reserved' THEN 0.58 ELSE 0.92 END + 0.08 * u(i, 'deal')), 2) AS billed
FROM range(2900) t(i);

COPY (
    SELECT 'LI-' || (400000 + row_number() OVER (ORDER BY used, i)) AS line_item_id,
        used AS usage_date,
        ['AWS', 'AWS', 'Azure', 'GCP', 'AWS', 'Azure'][acct] AS provider,
        731000 + 417 * acct AS account_id,
        ['Storefront', 'Core Systems', 'Back Office', 'Research Lab', 'Partner Hub', 'Shared Tools'][acct] AS account_name,
        ['Virtual Machines', 'Managed Database', 'Kubernetes', 'Object Storage', 'Serverless Functions', 'Data Transfer', 'Monitoring'][s] AS service_name,
        pick(['us-east', 'us-west', 'eu-west', 'eu-central', 'ap-south'], u(r, 'region') ** 1.4) AS region,
        'res-' || (2100 + 7 * r) AS resource_id,
        DATE '2021-03-01' + below(1000, u(r, 'created')) AS resource_created,
        pick(['Production', 'Production', 'Staging', 'Development', 'Sandbox'], u(r, 'environment')) AS environment,
        CASE WHEN u(r, 'tagged') > 0.12 THEN pick(['Payments', 'Search', 'Analytics', 'Mobile', 'Security', 'Platform', 'Growth'], u(r, 'team')) END AS team_tag,
        pricing AS pricing_model,
        CASE WHEN s <= 3 THEN 24 * (1 + below(40, u(i, 'hours'))) END AS instance_hours,
        CASE WHEN s <= 3 THEN round(2 + 85 * u(i, 'cpu') ** 1.5, 1) END AS cpu_utilization_pct,
        listed AS list_cost,
        billed AS billed_cost,
        round(listed * (0.05 + 0.2 * u(r, 'carbon')), 2) AS co2_kg,
        (u(i, 'anomaly') < 0.03 + billed / 3000)::INT AS is_anomaly
    FROM draws ORDER BY used, i
) TO 'cloud_billing_export.csv';
