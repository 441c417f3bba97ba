CREATE TABLE draws AS
SELECT i, below(6, u(i, 'plan') ** 1.2) AS plan,
    DATE '2022-01-01' + below(1096, u(i, 'start') ** 0.85) AS activated,
    pick(['Prepaid', 'SIM Only', 'SIM Only', 'Device Bundle', 'Device Bundle'], u(i, 'contract')) AS contract,
    activated + 20 + below(700, u(i, 'life')) AS ends,
    u(i, 'leave') < CASE contract WHEN 'Prepaid' THEN 0.55 WHEN 'SIM Only' THEN 0.36 ELSE 0.2 END AND ends <= DATE '2024-12-31' AS gone,
    [2, 5, 15, 30, 60, 100][plan + 1] AS allowance,
    round(allowance * (0.1 + 1.2 * u(i, 'data') ** 1.4), 2) AS used,
    below(1400, u(i, 'account')) AS account
FROM range(2400) t(i);

COPY (
    SELECT 'L' || (300000 + row_number() OVER (ORDER BY activated, i)) AS "Line ID",
        'A' || (80000 + account) AS "Account No",
        pick(['Consumer', 'Business', 'Student'], u(account, 'type') ** 2) AS "Account Type",
        pick(['Metro', 'Coastal', 'Midlands', 'Highlands', 'Lakes'], u(account, 'region') ** 1.4) AS "Region",
        ['Starter', 'Lite', 'Everyday', 'Plus', 'Streamer', 'Ultra'][plan + 1] AS "Plan Name",
        contract AS "Contract Type",
        pick(['Retail Store', 'Online', 'Telesales', 'Dealer'], u(i, 'channel') ** 1.3) AS "Sales Channel",
        pick(['Apple', 'Samsung', 'Google', 'Xiaomi', 'Motorola', 'Nokia'], u(i, 'device') ** 1.8) AS "Device Brand",
        activated AS "Activation Date",
        CASE WHEN gone THEN ends END AS "Disconnect Date",
        CASE WHEN gone THEN 'Disconnected' WHEN u(i, 'suspend') < 0.05 THEN 'Suspended' ELSE 'Active' END AS "Line Status",
        CASE WHEN gone THEN pick(['Price', 'Coverage', 'Competitor Offer', 'Non-Payment', 'Moved Abroad'], u(i, 'why') ** 1.5) END AS "Disconnect Reason",
        CASE WHEN u(i, 'port') < 0.38 THEN pick(['Vantel', 'Orbit', 'BlueWave', 'Zing'], u(i, 'donor') ** 1.4) END AS "Previous Carrier",
        [9, 14, 20, 27, 35, 48][plan + 1] + CASE WHEN contract = 'Device Bundle' THEN 12 + below(25, u(i, 'fee')) ELSE 0 END AS "Monthly Fee",
        allowance AS "Data Allowance GB",
        used AS "Data Used GB",
        below(900, u(i, 'voice') ** 1.7) AS "Voice Minutes",
        below(300, u(i, 'sms') ** 2.5) AS "SMS Sent",
        round(greatest(0, used - allowance) * 1.5, 2) AS "Overage Charge",
        CASE WHEN u(i, 'roam') < 0.17 THEN round(2 + 60 * u(i, 'roaming') ** 2, 2) ELSE 0 END AS "Roaming Charge",
        CASE WHEN u(i, '5g') < 0.25 + plan * 0.11 THEN 'Yes' ELSE 'No' END AS "5G Enabled",
        CASE WHEN u(i, 'auto') < 0.64 THEN 'Yes' ELSE 'No' END AS "Auto Pay"
    FROM draws ORDER BY activated, i
) TO 'mobile_lines.csv';
