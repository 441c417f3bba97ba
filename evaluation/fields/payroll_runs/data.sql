CREATE TABLE staff AS
SELECT e, below(6, u(e, 'department') ** 1.3) AS department, below(5, u(e, 'grade') ** 1.5) AS grade,
    pick(['Full-time', 'Full-time', 'Full-time', 'Part-time', 'Temporary'], u(e, 'type')) AS contract,
    CASE WHEN u(e, 'joiner') < 0.25 THEN below(20, u(e, 'joined')) ELSE 0 END AS first_run,
    CASE WHEN u(e, 'leaver') < 0.15 THEN first_run + 3 + below(18, u(e, 'left')) ELSE 23 END AS last_run
FROM range(120) t(e);

CREATE TABLE draws AS
SELECT *, e * 100 + r AS i, last_day(DATE '2023-01-01' + to_months(r::INT)) - 3 AS paid,
    round((2300 + 850 * grade + 600 * u(e, 'pay')) * CASE WHEN contract = 'Part-time' THEN 0.6 ELSE 1 END * (1 + 0.04 * (r // 12)), 2) AS basic,
    CASE WHEN u(i, 'overtime') < 0.55 - 0.07 * department THEN 1 + below(30, u(i, 'hours') ** 1.5) ELSE 0 END AS extra_hours,
    round(extra_hours * (22 + 7.5 * grade), 2) AS extra,
    CASE WHEN u(i, 'bonus') < CASE WHEN r % 12 = 11 THEN 0.7 ELSE 0.07 END THEN round(basic * (0.05 + 0.5 * u(i, 'size')), 2) ELSE 0 END AS bonus,
    basic + extra + bonus AS gross,
    round((gross - 1000) * (0.19 + 0.02 * grade), 2) AS tax,
    CASE WHEN u(e, 'pension') < 0.8 THEN round(basic * 0.05, 2) ELSE 0 END AS pension
FROM staff, range(24) t(r) WHERE r BETWEEN first_run AND last_run;

COPY (
    SELECT 900000 + row_number() OVER (ORDER BY r, e) AS payslip_no, 'RUN-' || (101 + r) AS run_id, paid AS pay_date, 7000 + e AS emp_id,
        ['Alma', 'Boris', 'Cleo', 'Dion', 'Esme', 'Finn', 'Gaia', 'Henri', 'Iris', 'Jude', 'Kemi', 'Leon'][e % 12 + 1] || ' ' ||
            ['Archer', 'Baxter', 'Chandra', 'Doyle', 'Ekberg', 'Farouk', 'Gomez', 'Holt', 'Iwata', 'Joyce', 'Keane'][e % 11 + 1] AS emp_name,
        ['Production', 'Warehouse', 'Sales', 'Customer Care', 'IT', 'Finance'][department + 1] AS dept,
        pick(['Bristol', 'Glasgow', 'Cardiff', 'York'], u(e, 'location') ** 1.2) AS work_location,
        'G' || (grade + 1) AS pay_grade, contract AS contract_type, pick(['F', 'M'], u(e, 'gender')) AS gender,
        basic AS basic_pay, extra_hours AS overtime_hrs, extra AS overtime_pay, bonus AS bonus_amt, round(gross, 2) AS gross_pay,
        tax AS income_tax, pension AS pension_deduction, round(gross - tax - pension, 2) AS net_pay,
        round((gross - 750) * 0.138, 2) AS employer_contrib,
        CASE WHEN u(i, 'sick') < 0.17 THEN 1 + below(7, u(i, 'days') ** 2) ELSE 0 END AS sick_days,
        CASE WHEN u(e, 'method') < 0.9 THEN 'Bank Transfer' ELSE 'Cheque' END AS pay_method,
        (u(i, 'corrected') < 0.04 + extra_hours / 250)::INT AS corrected,
        CASE WHEN corrected = 1 THEN pick(['Late timesheet', 'Wrong tax code', 'Missed allowance', 'Rate change'], u(i, 'why') ** 1.4) END AS correction_reason
    FROM draws ORDER BY r, e
) TO 'payslips.csv';
