CREATE TABLE units AS
SELECT c, c % 12 AS s, pick([7, 22, 22, 50, 50, 150], u(c, 'power')) AS kw FROM range(42) t(c);

CREATE TABLE draws AS
SELECT i, c, kw,
    TIMESTAMP '2024-01-01 05:00:00' + to_days(below(366, u(i, 'day') ** 0.8)) + to_minutes(below(540, u(i, 'a')) + below(540, u(i, 'b'))) AS plugged,
    u(i, 'fault') < 0.04 + (c % 4) * 0.025 AS faulted,
    round(CASE WHEN faulted THEN 2 * u(i, 'energy') ELSE 5 + (25 + kw / 4) * u(i, 'energy') END, 2) AS energy,
    CASE WHEN faulted THEN 0 ELSE below(70, u(i, 'idle') ** 4) END AS idle,
    below(620, u(i, 'driver') ** 1.4) AS driver,
    pick(['Pay As You Go', 'Subscriber', 'Fleet'], u(driver, 'plan') ** 1.4) AS plan
FROM range(2900) t(i) JOIN units ON c = below(42, u(i, 'charger') ** 1.2);

COPY (
    SELECT 'S' || (10 + s) AS site_id,
        ['Canal Street Garage', 'Riverside Mall', 'Junction 14 Services', 'Tech Park North', 'Old Market Square', 'Harbour Outlets', 'Westway Services', 'Science Campus',
            'Station Approach', 'Oakfield Centre', 'Moorland Services', 'Foundry Offices'][s + 1] AS site_name,
        ['Bristol', 'Cardiff', 'Exeter', 'Bristol', 'Bath', 'Exeter', 'Bristol', 'Bath', 'Cardiff', 'Swindon', 'Swindon', 'Cardiff'][s + 1] AS city,
        ['Car Park', 'Retail', 'Motorway', 'Workplace'][s % 4 + 1] AS site_type
    FROM range(12) t(s) ORDER BY s
) TO 'sites.csv';

COPY (
    SELECT 'CH' || (100 + c) AS charger_id, 'S' || (10 + s) AS site_id,
        ['Voltaro', 'Ampline', 'Gridwell', 'Kinetiq'][1 + below(4, u(c, 'maker'))] AS manufacturer,
        CASE WHEN kw <= 22 THEN 'Type 2' WHEN c % 3 = 0 THEN 'CHAdeMO' ELSE 'CCS' END AS connector_type,
        kw AS max_power_kw,
        DATE '2021-03-01' + below(1000, u(c, 'installed')) AS install_date
    FROM units ORDER BY c
) TO 'chargers.csv';

COPY (
    SELECT 300000 + row_number() OVER (ORDER BY plugged, i) AS session_id,
        'CH' || (100 + c) AS charger_id,
        'D' || (1000 + driver) AS driver_id,
        CASE WHEN u(driver, 'known') > 0.08 THEN pick(['Tesla', 'Kia', 'Volkswagen', 'Nissan', 'BMW', 'Hyundai', 'MG'], u(driver, 'make') ** 1.4) END AS vehicle_make,
        plan AS price_plan,
        plugged AS start_time,
        plugged + to_minutes(2 + idle + ceil(energy / kw * 70)::INT) AS end_time,
        energy AS energy_kwh,
        idle AS idle_minutes,
        round(energy * (CASE WHEN kw >= 50 THEN 0.74 ELSE 0.49 END - CASE plan WHEN 'Subscriber' THEN 0.1 WHEN 'Fleet' THEN 0.14 ELSE 0 END), 2) AS amount_billed,
        round(energy * (0.19 + 0.09 * u(i, 'grid')), 2) AS electricity_cost,
        pick(['App', 'Contactless', 'RFID Card'], u(i, 'payment') ** 1.3) AS payment_method,
        faulted::INT AS is_failed,
        CASE WHEN faulted THEN pick(['Communication Lost', 'Connector Lock', 'Ground Fault', 'Overheating'], u(i, 'why') ** 1.5) END AS failure_reason
    FROM draws ORDER BY plugged, i
) TO 'sessions.csv';
