CREATE TABLE draws AS
SELECT i, below(12, u(i, 'route') ** 1.25) AS route, u(i, 'way') < 0.52 AS outward,
    ['Aldwick Central', 'Aldwick Central', 'Aldwick Central', 'Aldwick Central', 'Brayford', 'Brayford', 'Carrick Bay', 'Carrick Bay', 'Dunholm', 'Dunholm', 'Eastmere', 'Fallowby'][route + 1] AS a,
    ['Brayford', 'Carrick Bay', 'Dunholm', 'Glenport Airport', 'Eastmere', 'Fallowby', 'Holt Junction', 'Dunholm', 'Ivel Parkway', 'Glenport Airport', 'Holt Junction', 'Ivel Parkway'][route + 1] AS b,
    round(28 + 240 * u(route, 'km'), 1) AS km,
    TIMESTAMP '2024-01-01 05:00:00' + to_days(below(366, u(i, 'day'))) + to_minutes(5 * below(180, u(i, 'time'))) AS leaves,
    12 + floor(km / (1.4 + 0.6 * u(i, 'pace')))::INT AS planned,
    u(i, 'cancel') < 0.025 + 0.004 * route AS cancelled,
    below(45 + 5 * route, u(i, 'late') ** 6) AS late,
    below(4, u(i, 'stock') ** 1.2) AS stock, pick([3, 4, 5, 8], u(i, 'cars')) AS cars,
    below(cars * 68, 0.15 + 0.95 * u(i, 'load') ** 1.4) AS riders
FROM range(3600) t(i);

COPY (
    SELECT 'J' || (240000 + i) AS "Journey Ref",
        (1 + route % 2) || pick(['A', 'C', 'K', 'P'], u(i, 'code')) || (10 + below(89, u(i, 'number'))) AS "Headcode",
        ['Northline', 'Coast Express', 'Vale Trains', 'CrossShire'][1 + (route + below(2, u(i, 'operator'))) % 4] AS "Operating Company",
        ['Main Line', 'Coastal', 'Moorland', 'Airport Link', 'Valley', 'Valley', 'Coastal', 'Coastal', 'Moorland', 'Airport Link', 'Main Line', 'Valley'][route + 1] AS "Line Of Route",
        CASE WHEN outward THEN a ELSE b END AS "Origin Station", CASE WHEN outward THEN b ELSE a END AS "Destination Station",
        leaves AS "Scheduled Departure", leaves + to_minutes(planned) AS "Scheduled Arrival",
        CASE WHEN NOT cancelled THEN leaves + to_minutes(planned + late) END AS "Actual Arrival",
        CASE WHEN NOT cancelled THEN late END AS "Arrival Delay (min)",
        CASE WHEN NOT cancelled AND late >= 5 THEN pick(['Signalling Failure', 'Rolling Stock Fault', 'Crew Shortage', 'Severe Weather', 'Trespass', 'Engineering Overrun'], u(i, 'cause') ** 1.4) END AS "Delay Cause",
        CASE WHEN cancelled THEN 'Y' ELSE 'N' END AS "Cancelled (Y/N)",
        CASE WHEN isodow(leaves) < 6 AND hour(leaves) IN (7, 8, 9, 16, 17, 18) THEN 'Peak' ELSE 'Off-Peak' END AS "Time Band",
        km AS "Distance (km)",
        ['Aurora 300', 'Kestrel 170', 'Meridia 80', 'Tern 15'][stock + 1] AS "Fleet Type",
        ['Electric', 'Diesel', 'Bi-Mode', 'Diesel'][stock + 1] AS "Traction",
        'U' || (100 * (stock + 1) + below(14, u(i, 'unit'))) AS "Unit Number",
        cars AS "Formation (cars)", cars * 68 AS "Seating Capacity",
        CASE WHEN NOT cancelled THEN riders END AS "Passengers Carried",
        CASE WHEN NOT cancelled THEN round(riders * (2.5 + km * (0.07 + 0.05 * u(i, 'fare'))), 2) END AS "Ticket Revenue (GBP)",
        CASE WHEN NOT cancelled AND late >= 15 THEN round(riders * late * (0.02 + 0.05 * u(i, 'repay')), 2) ELSE 0 END AS "Delay Repay Paid (GBP)",
        CASE WHEN NOT cancelled THEN round(km * cars * (1.6 + 0.3 * stock + u(i, 'energy'))) END::INT AS "Energy Used (kWh)",
        CASE WHEN km > 110 AND u(i, 'trolley') < 0.7 THEN 'Y' ELSE 'N' END AS "Catering On Board (Y/N)",
        CASE WHEN u(i, 'platform') > 0.1 THEN 1 + below(8, u(i, 'which')) END AS "Departure Platform",
        CASE WHEN leaves < DATE '2024-06-02' THEN 'TT23B' ELSE 'TT24A' END AS "Timetable Version",
        DATE '2025-01-06' AS "Extract Date"
    FROM draws ORDER BY leaves, i
) TO 'train_running.csv';
