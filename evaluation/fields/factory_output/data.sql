CREATE TABLE draws AS
SELECT i, below(8, u(i, 'line') ** 1.15) AS line, below(9, u(i, 'part') ** 1.2) AS part, below(3, u(i, 'shift') ** 1.2) AS shift,
    TIMESTAMP '2024-01-01 06:00:00' + to_days(below(365, u(i, 'day'))) + to_hours(8 * shift) + to_minutes(below(60, u(i, 'start'))) AS started,
    400 + 50 * below(33, u(i, 'plan')) AS planned,
    below(planned, 0.82 + 0.22 * u(i, 'made')) AS made,
    below(made, (0.03 + 0.006 * line + 0.01 * shift) * u(i, 'scrap')) AS scrap,
    CASE WHEN u(i, 'stop') < 0.55 THEN 5 + below(110, u(i, 'down') ** 2) ELSE 0 END AS down
FROM range(2000) t(i);

COPY (
    SELECT 'WO-' || (30000 + row_number() OVER (ORDER BY started, i)) AS WorkOrderNo,
        ['Dayton', 'Monterrey', 'Brno'][line % 3 + 1] AS PlantName,
        ['Press A', 'Press B', 'Lathe A', 'Lathe B', 'Mill A', 'Mill B', 'Moulder A', 'Moulder B'][line + 1] AS WorkCenter,
        ['Morning', 'Afternoon', 'Night'][shift + 1] AS ShiftName,
        pick(['A. Kovar', 'B. Ruiz', 'C. Dalton', 'D. Novak', 'E. Salas', 'F. Whitt', 'G. Marek', 'H. Ibarra', 'J. Boone', 'K. Vesely'], u(i, 'operator')) AS OperatorName,
        ['Steel Bracket', 'Pump Housing', 'Drive Shaft', 'Corner Bracket', 'Valve Housing', 'Steel Spindle', 'Hinge Bracket', 'Gear Housing', 'Idler Shaft'][part + 1] AS MaterialDesc,
        ['Fixings', 'Casings', 'Driveline'][part % 3 + 1] AS ProductFamily,
        started AS ActualStart,
        started + to_minutes(120 + planned // 10 + down) AS ActualFinish,
        planned AS PlannedQty, made AS ProducedQty, made - scrap AS GoodQty, scrap AS ScrapQty,
        down AS DowntimeMin,
        CASE WHEN down > 0 THEN pick(['Changeover', 'Breakdown', 'Material Shortage', 'Tool Wear', 'Quality Hold'], u(i, 'reason') ** 1.4) END AS DowntimeReason,
        round(made * (0.12 + 0.02 * part) * (0.8 + 0.4 * u(i, 'energy')), 1) AS EnergyKWh
    FROM draws ORDER BY started, i
) TO 'production_runs.csv';
