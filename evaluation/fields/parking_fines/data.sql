CREATE TABLE draws AS
SELECT i, TIMESTAMP '2023-01-01 07:00:00' + to_days(below(731, u(i, 'day'))) + to_minutes(below(390, u(i, 'a')) + below(390, u(i, 'b'))) AS issued,
    below(7, u(i, 'violation') ** 1.7) AS offence, below(15, u(i, 'street') ** 1.3) AS street,
    below(11, u(i, 'officer') ** 1.2) AS officer, below(1500, u(i, 'plate') ** 1.6) AS car,
    u(i, 'appeal') < 0.12 + 0.02 * offence AS appealed,
    CASE WHEN appealed AND u(i, 'won') < 0.4 THEN 'DISMISSED' WHEN u(i, 'paid') < 0.76 THEN 'PAID' ELSE 'UNPAID' END AS status,
    below(75, u(i, 'lag') ** 2.2) AS lag
FROM range(2900) t(i);

COPY (
    SELECT 6600000 + row_number() OVER (ORDER BY issued, i) AS CITATION_NO, issued AS ISSUED_AT,
        'V' || (10 + 3 * offence) AS VIOLATION_CODE,
        ['EXPIRED METER', 'STREET CLEANING', 'NO RESIDENT PERMIT', 'LOADING ZONE', 'DOUBLE PARKING', 'FIRE HYDRANT', 'DISABLED SPACE'][offence + 1] AS VIOLATION_DESC,
        ['MARKET ST', 'HARBOR BLVD', 'COLLEGE AVE', 'MILL RD', 'ELM ST', 'UNION SQ', 'PIER WAY', 'LIBRARY LN', 'FOUNDRY ST', 'CEDAR AVE',
            'BROADWAY', 'FERRY ST', 'STADIUM DR', 'CHAPEL ST', 'ORCHARD RD'][street + 1] AS STREET,
        ['DOWNTOWN', 'WATERFRONT', 'UNIVERSITY', 'OLD TOWN', 'NORTHSIDE'][street % 5 + 1] AS DISTRICT,
        410 + 7 * officer AS OFFICER_BADGE,
        ['ALVAREZ', 'BRENNAN', 'CHO', 'DUBOIS', 'ELLISON', 'FAROUK', 'GRANT', 'HOLLOWAY', 'IBARRA', 'JANSEN', 'KOWALSKI'][officer + 1] AS OFFICER_NAME,
        chr(65 + car % 26) || chr(65 + below(26, u(car, 'letter'))) || 'K' || (1000 + car) AS PLATE,
        CASE WHEN u(car, 'home') < 0.74 THEN 'MA' ELSE pick(['NH', 'RI', 'CT', 'NY', 'ME'], u(car, 'state') ** 1.3) END AS PLATE_STATE,
        CASE WHEN u(car, 'noted') > 0.03 THEN pick(['TOYOTA', 'FORD', 'HONDA', 'CHEVROLET', 'NISSAN', 'SUBARU', 'BMW', 'TESLA'], u(car, 'make') ** 1.4) END AS VEHICLE_MAKE,
        pick(['SEDAN', 'SUV', 'PICKUP', 'VAN'], u(car, 'body') ** 1.7) AS BODY_TYPE,
        [30, 40, 50, 65, 75, 100, 250][offence + 1] AS FINE_AMOUNT,
        CASE WHEN status = 'UNPAID' OR (status = 'PAID' AND lag > 30) THEN round(FINE_AMOUNT * 0.4)::INT ELSE 0 END AS LATE_FEE,
        CASE WHEN status = 'PAID' THEN FINE_AMOUNT + LATE_FEE ELSE 0 END AS AMOUNT_PAID,
        CASE WHEN status = 'UNPAID' THEN FINE_AMOUNT + LATE_FEE ELSE 0 END AS BALANCE_DUE,
        status AS STATUS, CASE WHEN status = 'PAID' THEN issued::DATE + lag END AS PAID_DATE,
        CASE WHEN status = 'PAID' THEN pick(['ONLINE', 'MAIL', 'IN PERSON', 'PHONE'], u(i, 'method') ** 2) END AS PAYMENT_METHOD,
        CASE WHEN appealed THEN 'Y' ELSE 'N' END AS APPEALED,
        CASE WHEN u(i, 'tow') < 0.02 + 0.025 * offence THEN 'Y' ELSE 'N' END AS TOWED
    FROM draws ORDER BY issued, i
) TO 'citations.csv';
