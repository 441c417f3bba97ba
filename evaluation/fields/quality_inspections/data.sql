CREATE TABLE draws AS
SELECT i, DATE '2024-01-02' + below(540, u(i, 'day')) AS lot_day, lot_day + below(5, u(i, 'queue') ** 2) AS checked,
    below(14, u(i, 'part') ** 1.2) AS part, below(8, u(i, 'vendor') ** 1.3) AS vendor,
    pick(['Incoming', 'In-Process', 'Final'], u(i, 'stage') ** 1.15) AS stage,
    50 * (4 + below(56, u(i, 'lot') ** 1.8)) AS lot_size,
    CASE WHEN lot_size <= 500 THEN 50 WHEN lot_size <= 1200 THEN 80 ELSE 125 END AS sampled,
    below(7 + vendor + part % 4, u(i, 'bad') ** 4) AS bad, bad >= 4 AS failed,
    CASE WHEN failed THEN pick(['Rework', 'Scrap', CASE WHEN stage = 'Incoming' THEN 'Return to Vendor' ELSE 'Rework' END, 'Use As Is'], u(i, 'fate') ** 1.2) ELSE 'Released' END AS fate,
    below(9, u(i, 'inspector') ** 1.2) AS inspector
FROM range(3000) t(i);

COPY (
    SELECT 'QI' || (100000 + i) AS "Insp.No", 'L' || strftime(lot_day, '%y%m') || '-' || i AS "Lot.No", lot_day AS "Lot.Dt", checked AS "Insp.Dt",
        stage AS "Insp.Stage", pick(['Brno', 'Monterrey', 'Dayton', 'Penang'], u(i, 'plant') ** 1.3) AS "Plant",
        pick(['Day', 'Evening', 'Night'], u(i, 'shift') ** 1.4) AS "Shift",
        ['A. Kovar', 'B. Salinas', 'C. Teoh', 'D. Whitt', 'E. Marek', 'F. Ochoa', 'G. Lim', 'H. Pruitt', 'J. Benes'][inspector + 1] AS "Insp.By",
        'P-' || (7200 + 13 * part) AS "Part.No",
        ['Pump Housing', 'Drive Shaft', 'Lip Seal', 'Control Board', 'Hex Bolt M8', 'Valve Body', 'Spur Gear', 'O-Ring 40mm', 'Pressure Sensor', 'Lock Nut',
            'End Cap', 'Spindle', 'Flange Gasket', 'Wire Harness'][part + 1] AS "Part.Desc",
        ['Castings', 'Machined', 'Seals', 'Electronics', 'Fasteners'][part % 5 + 1] AS "Matl.Grp",
        pick(['A', 'B', 'C'], u(i, 'revision')) AS "Dwg.Rev",
        ['Arden Metals', 'Bosk Precision', 'Chenglong Ind', 'Delmar Supply', 'Eiger Technik', 'Fuso Parts', 'Granite Mfg', 'Halcyon Ltd'][vendor + 1] AS "Vend.Name",
        lot_size AS "Lot.Qty", sampled AS "Smpl.Qty", bad AS "Def.Qty", 'EA' AS "UoM",
        CASE WHEN failed THEN 'Fail' ELSE 'Pass' END AS "Result",
        CASE WHEN bad > 0 THEN pick(['Dimensional', 'Surface Finish', 'Burr', 'Contamination', 'Crack', 'Wrong Label'], u(i, 'defect') ** 1.5) END AS "Def.Type",
        CASE WHEN bad > 0 THEN pick(['Minor', 'Major', 'Critical'], u(i, 'severity') ** 2) END AS "Def.Sev",
        fate AS "Disp.",
        CASE WHEN fate = 'Scrap' THEN round(lot_size * (0.5 + 4 * u(part, 'cost')) * (0.8 + 0.4 * u(i, 'cost')), 2) ELSE 0 END AS "Scrap.Cost",
        CASE WHEN fate = 'Rework' THEN round(1 + 22 * u(i, 'rework'), 1) ELSE 0 END AS "Rwk.Hrs",
        10 + below(40 + 4 * inspector, u(i, 'minutes')) AS "Insp.Mins",
        pick(['Visual', 'Caliper', 'CMM', 'Functional Test'], u(i, 'method')) AS "Method",
        CASE WHEN failed AND u(i, 'capa') < 0.4 THEN 'Y' ELSE 'N' END AS "CAPA.Req",
        CASE WHEN failed THEN 'NCR' || (40000 + i) END AS "NCR.No",
        CASE WHEN failed AND u(i, 'closed') < 0.82 THEN checked + 2 + below(45, u(i, 'close') ** 1.5) END AS "NCR.Closed.Dt",
        CASE WHEN u(i, 'logged') < 0.7 THEN round(19 + 5 * u(i, 'temp'), 1) END AS "Amb.Temp"
    FROM draws ORDER BY checked, i
) TO 'qc_log.csv';
